import Analysis
import Platform
import Testing

@testable import TestSupport

struct ProjectFolderTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    /// Writes files that each declare an operation of their own name where they have `CLASS`.
    func write(_ files: [String: String]) throws {
        for (path, text) in files {
            let name = Files.name(of: path).replacing(".swift", with: "")
            try sandbox.write(path, text.replacing("CLASS", with: "class \(name): Operation {}"))
        }
    }

    func read(all: Bool = false) throws -> ProjectFolder {
        try ProjectFolder(paths: [sandbox.home], includesDependencies: all)
    }

    @Test func anAppsOwnCodeIsTakenInWhateverItsFoldersAreCalled() async throws {
        try write([
            "Sources/Build/A.swift": "CLASS", "ABTests/B.swift": "CLASS", "App/Features/Pods/C.swift": "CLASS",
            "App/D.swift": "#if DEBUG\nimport XCTest\n#endif\nCLASS", "App/E.swift": "#if os(iOS)\nCLASS\n#endif",
            "App/F.swift": "#if DEBUG\nCLASS\n#else\nCLASS\n#endif",
            "App/build/G.swift": "/*\nimport XCTest\n*/\nCLASS",
        ])
        _ = try await sandbox.shell("mkdir .links AppTests && ln -s ../Sources .links && ln -s ../App/E.swift AppTests")
        let folder = try read()
        #expect(folder.classes.map(\.name).sorted() == ["A", "B", "C", "D", "E", "F", "G"])
        #expect(folder.leftOut.isEmpty && folder.products.isEmpty)
    }

    @Test func whateverHoldsAnOperationAndIsLeftOutIsNamed() throws {
        try write([
            "App/Base.swift": "CLASS", "App/Mac.swift": "#if os(macOS)\nclass Mac: Base {}\n#endif",
            "App/Spec.swift": "@testable import App\nCLASS", "AppUITests/Tap.swift": "CLASS", ".old/Old.swift": "CLASS",
            "Kit/UnitTests/Mocks/Mock.swift": "CLASS", "Kit/UnitTests/Cases.swift": "import Testing",
            "Pods/Net/Pod.swift": "CLASS", "App/Upload.swift": "class Upload: Pod {}",
            "Carthage/Checkouts/Net/Cart.swift": "CLASS",
            "Carthage/Build/Built.swift": "CLASS", "out/Intermediates.noindex/Made.swift": "CLASS",
        ])
        try Files.write(
            Array("// caf".utf8) + [0xE9] + "\nclass Latin: Base {}".utf8, to: "\(sandbox.home)/App/Latin.swift")
        let folder = try read()
        let reasons = folder.leftOut.map { "\($0.name) \("\($0.reason)".prefix { $0 != "(" })" }
        #expect(folder.classes.map(\.name) == ["Base"] && folder.products.map(Files.name) == ["Build", "out"])
        #expect(
            reasons.sorted() == [
                "Cart dependency", "Latin unreadable", "Mac inactive", "Mock test", "Old hidden", "Pod dependency",
                "Spec test", "Tap test", "Upload inheritsFrom",
            ])
        #expect(try read(all: true).classes.map(\.name) == ["Base", "Upload", "Cart", "Pod"])
    }

    @Test func anOperationThatCannotBeMadeHereIsStillNamed() throws {
        try write([
            "Upload.swift": "class Upload: AsyncOp { override public func main() {} }",
            "Sync.swift": "class Sync: OperationBase { override func execute() {} }",
            "Local.swift": "func make() {\n    CLASS\n}",
            "Others.swift": "class Loop: Thread { override func main() {} }\n"
                + "class Line: OperationQueue { override init() {} }\nclass Flow: Coordinator { override func start() {} }",
        ])
        let folder = try read()
        #expect(folder.classes.map(\.missingAncestor) == ["OperationBase", "AsyncOp"])
        #expect(folder.leftOut.map { "\($0.name):\($0.line) \($0.reason)" } == ["Local:2 local"])
    }
}

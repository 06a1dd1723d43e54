import Platform
import Testing
import Trace

@testable import TestSupport

/// `check` on a folder.
struct ProjectTests {
    let sandbox: Sandbox

    init() throws { sandbox = try Sandbox() }

    /// The `class` events, by name.
    func classes(in result: Sandbox.Result) throws -> [String: (result: String, remark: String)] {
        try jsonObjects(in: result.output).filter { $0["event"] as? String == "class" }.reduce(into: [:]) {
            classes, event in
            classes[event["class"] as? String ?? ""] = (
                event["result"] as? String ?? "", event["remark"] as? String ?? ""
            )
        }
    }

    @Test(.slow) func aClassGetsWhatItNeedsAndOneThatCannotRunStopsNoOther() async throws {
        let job = soundBase.swapping("        main()", for: "Kit.Log.shared.note(\"start\".shouted); main()")
        try sandbox.write("App/Sources/Job.swift", "import Kit\nimport Vendor\n" + job)
        try sandbox.write(
            "App/Kit/Log.swift",
            """
            import UIKit
            final class Log {
                static let shared = Log()
                func note(_ text: String) {}
                func note(_ font: UIFont) {}
                func show() { Vendor.present(Screen()) }
            }
            final class Screen: UIViewController {}
            extension String { var shouted: String { uppercased() } }
            extension UIView { var shouted: String { "" } }
            """)
        try sandbox.write(
            "App/Sources/Others.swift",
            """
            import UIKit
            struct Photo { let font: UIFont }
            class Drawing: Job { var photo: Photo? }
            class Showing: Job { var screen: Screen? }
            class Bridged: LegacyOperation { override func main() {} }
            class Saving: Job { override func main() { print("saved"); finish() } }
            """)
        for skipped in ["AppTests/A.swift", ".build/A.swift", "Pods/A.swift"] {
            try sandbox.write("App/\(skipped)", "class Skipped: Operation {}")
        }
        try sandbox.write("App/Sources/Spec.swift", "import XCTest\nclass Skipped: Operation {}")
        try sandbox.write("App/Sources/Binary.swift", "\0\0\0")
        try sandbox.write("App/App.xcodeproj/project.pbxproj", "")
        _ = try await sandbox.shell("ln -s .. App/Sources/up")

        let result = try await sandbox.oplab("check", "App/App.xcodeproj", "--scenario", "late", "--json")
        let classes = try classes(in: result)
        #expect(result.status == 0 && Set(classes.keys) == ["Job", "Drawing", "Showing", "Bridged", "Saving"])
        #expect(
            classes.filter { $0.value.result != "skip" }.map { "\($0.key) \($0.value.result)" }.sorted() == [
                "Job pass", "Saving pass",
            ])
        let reasons = [
            "Drawing": "UIFont, which exists on Apple's systems only. See App/Sources/Others.swift:2.",
            "Showing": "Screen, which is a view", "Bridged": "LegacyOperation",
        ]
        for (name, reason) in reasons { #expect(classes[name]?.remark.contains(reason) == true, "\(classes)") }
        #expect(result.output.contains("Binary.swift is not text") && result.output.contains("Spec.swift (Skipped)"))
    }

    @Test(.slow) func findingsAreAtTheProjectsOwnLinesInTheFormThatXcodeReads() async throws {
        let app = "\(repository)/Tests/Cases/gallery-app"
        let result = try await sandbox.oplab("check", app, "--xcode", "--scenario", "cancel-before-start")
        let lines = result.output.split(separator: "\n").filter {
            $0.hasPrefix(Files.resolve(app) + "/Gallery/Operations/")
        }
        #expect(result.status == 1 && lines.count == 1)
        #expect(lines.last?.contains(/Job.swift:28: error: .*\[finished-unstarted\]$/) == true)
    }

    @Test func whenNothingCanBeCheckedTheStatusIs2() async throws {
        try sandbox.write("App/A.swift", "struct A {}")
        let empty = try await sandbox.oplab("check", "App")
        #expect(empty.status == 2 && empty.said.contains("no subclass of Operation in App"))
        try sandbox.write("App/B.swift", "#if os(macOS)\nclass B: Operation {}\n#endif")
        #expect(try await sandbox.oplab("check", "App", "--xcode").output.contains("/App/B.swift:2: note: B: "))
        for path in ["App", "App/B.swift"] {
            let inactive = try await sandbox.oplab("check", path)
            #expect(inactive.status == 2 && inactive.said.contains(/B.*branch of an #if/))
        }
    }

    @Test func aConcreteClassIsCheckedByDefaultAsIOSWouldBuildIt() async throws {
        let work = "#if os(iOS) && DEBUG\nclass B: Operation { override func main() { print(1) } }\n#endif"
        try sandbox.write("App/B.swift", work)
        #expect(try await sandbox.oplab("check", "App", "--scenario", "own-work").status == 0)
        try Files.write(Array("class C: Operation {} // ".utf8) + [0xE9], to: "\(sandbox.home)/App/C.swift")
        let result = try await sandbox.oplab("check", "App", "--scenario", "own-work")
        #expect(
            result.status == 2 && result.said.contains("Checked 1 of 2") && result.said.contains("not text in UTF-8"))
    }

    @Test(.slow) func aClassMayNeedHundredsOfFiles() async throws {
        let count = 250
        for number in 0..<count {
            try sandbox.write("App/Link\(number).swift", "class Link\(number) { var next: Link\(number + 1)? }")
        }
        let work =
            "class Link\(count) {}\nclass Work: Operation { var first: Link0?; override func main() { print(1) } }"
        try sandbox.write("App/Work.swift", work)
        #expect(try await sandbox.oplab("check", "App", "--scenario", "own-work").said.contains("Checked 1 of 1"))
    }
}

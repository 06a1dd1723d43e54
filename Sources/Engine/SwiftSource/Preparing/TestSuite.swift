/// The tests of a program, and the top-level code that runs them.
///
/// Swift Testing finds its own tests. XCTest has no Objective-C runtime to ask here, so its tests are listed for it.
struct TestSuite {
    static let runnerModule: String = "TestRunner"

    let usesSwiftTesting: Bool
    /// Swift for each of XCTest's tests.
    private let cases: [String]
    private let fileNames: [String]

    init(in drafts: [Draft]) {
        usesSwiftTesting = drafts.contains(where: \.outline.hasTestAttribute)
        fileNames = drafts.map(\.displayName)
        let types = drafts.flatMap(\.outline.types)
        let superclasses = Dictionary(types.compactMap { type in type.superclass.map { (type.path, $0) } }) {
            first, _ in first
        }
        cases = types.filter { $0.kind == .class && !$0.annotations.isPrivate && $0.genericParameters.isEmpty }.flatMap
        { type in
            // A broken program may have classes that inherit from each other.
            let lineage = sequence(first: type.path) { superclasses[$0] }.prefix(types.count + 1)
            guard lineage.contains("XCTestCase") else { return [String]() }
            var seen: Set<String> = []
            return types.filter { lineage.contains($0.path) }.flatMap(\.members)
                .filter { $0.isTest && seen.insert($0.name).inserted }.map { Self.entry(for: $0, of: type.path) }
        }
    }

    var isEmpty: Bool { cases.isEmpty && !usesSwiftTesting }

    /// Top-level code that runs every test.
    var call: String {
        usesSwiftTesting
            ? "await __oplabRunAllTests(\(arguments))" : "MainActor.assumeIsolated { __oplabRunXCTests(\(arguments)) }"
    }

    /// Swift that declares what Linux's XCTest lacks, for a program that runs its tests itself.
    var defaultTestSuite: String {
        "extension XCTestCase { nonisolated static var defaultTestSuite: __OplabSuite "
            + "{ __OplabSuite(of: self, among: \(arguments)) } }"
    }

    private var arguments: String {
        "[\(cases.joined(separator: ", "))], files: [\(fileNames.map { "\"\($0)\"" }.joined(separator: ", "))]"
    }

    private static func entry(for test: Member, of type: String) -> String {
        let isAsync = test.signature?.isAsync == true
        let body = "nonisolated(unsafe) let test = $0 as! \(type); try \(isAsync ? "await " : "")test.`\(test.name)`()"
        return "__OplabTest(\(type).self, \"\(test.name)\", \(isAsync ? "awaiting" : "running"): { \(body) })"
    }
}

extension Member {
    fileprivate var isTest: Bool {
        kind == .function && name.hasPrefix("test") && !isStatic && !annotations.isPrivate
            && signature?.parameters.isEmpty == true && signature?.result == nil
    }
}

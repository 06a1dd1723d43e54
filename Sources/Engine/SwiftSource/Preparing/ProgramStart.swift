import Messages

/// Where a program begins to run.
enum ProgramStart {
    /// At the top-level code of this file.
    case script(Draft)
    case entryPoint(EntryPoint)
    case tests(TestSuite)
    /// No file has top-level code or tests, and no type is marked `@main`.
    case nowhere

    /// The tests that some files hold. Throws if there is none to run, since that would pass for a success.
    static func suite(in drafts: [Draft]) throws(Failure) -> TestSuite {
        let suite = TestSuite(in: drafts)
        guard suite.isEmpty else { return suite }
        throw Failure(
            tr("There is no test to run."),
            fix: tr("An XCTest method's name begins with test. It has no parameters, and is not private."))
    }

    /// Works out the start from the sources, which the user knows by these names.
    init(of adapter: Adapter, names: [String]) throws(Failure) {
        if let entryPoint = adapter.entryPoint {
            self = .entryPoint(entryPoint)
            return
        }
        let drafts = adapter.drafts
        let scripts = drafts.filter { !$0.outline.topLevelCode.isEmpty }
        guard scripts.count <= 1 else {
            let culprits = list(scripts.map { names[$0.index] })
            throw Failure(
                tr("Only one file may have top-level code, and these all do: \(culprits)."),
                fix: tr("Run them one at a time, or move the statements into one file."))
        }
        if scripts.isEmpty, drafts.contains(where: \.outline.holdsTests) {
            self = .tests(try Self.suite(in: drafts))
            return
        }
        let script = scripts.first ?? drafts.first { drafts.count == 1 || names[$0.index] == "main.swift" }
        self = script.map(ProgramStart.script) ?? .nowhere
    }

    /// Whether the program awaits outside any closure or function.
    var awaits: Bool {
        switch self {
        case .script(let draft): draft.outline.topLevelCode.awaits
        case .entryPoint(let entryPoint): entryPoint.isAsync
        case .tests(let suite): suite.usesSwiftTesting
        case .nowhere: false
        }
    }

    /// Whether there is anything to run, be it only the initial value of a variable.
    var runsCode: Bool {
        switch self {
        case .script(let draft):
            !draft.outline.topLevelCode.isEmpty || draft.outline.globals.contains { $0.binding != nil }
        case .entryPoint, .tests: true
        case .nowhere: false
        }
    }
}

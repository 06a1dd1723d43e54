import SourceSpans
import SwiftSource
import Testing

/// The roles of the spans that begin on the one line of a method's body.
private func roles(of statement: String, members: String = "") throws -> Set<SourceSpan.Role> {
    let source = "class Job: Operation {\n\(members)\noverride func main() {\n\(statement)\n}\n}"
    return Set(try PreparedProgram([("a.swift", source)]).spans.filter { $0.line == 4 }.map(\.role))
}

struct SpanTests {
    @Test(
        arguments: [
            ("let wait = \"await while\" // return, sync", []),
            ("let data = await load()", [.await]),
            ("try load()", [.throw]),
            ("try? load()", []),
            ("guard ready else { return }", [.condition, .exit]),
            ("if isFinished { print(1) }", [.condition, .stateTest]),
            ("super.main()", [.callsSuper]),
            ("let began = Date()", [.readsClock]),
            ("while !done { usleep(1) }", [.poll, .loop]),
            ("while n < 9 { n += 1 }", [.loop]),
            ("for page in pages { print(page) }", [.loop]),
            ("for task in tasks { task.cancel() }", [.changesState]),
            ("later { print(1) }", [.closure]),
            ("later { self.cancel() }", [.closure, .ends, .changesState]),
            ("queue.addOperation { print(1) }", [.block]),
            ("other.completionBlock = { print(1) }", [.closure, .completionBlock]),
        ] as [(String, Set<SourceSpan.Role>)])
    func aStatementHasTheRolesOfItsSyntax(_ statement: String, _ expected: Set<SourceSpan.Role>) throws {
        #expect(try roles(of: statement) == expected)
    }

    @Test(arguments: [
        ("let done: () -> Void", "self.done()", true), ("weak var owner: Screen?", "self.owner?.show()", true),
        ("let done: () -> Void; func tell() { done() }", "self.tell()", true),
        ("func done() { print(1) }", "self.done()", false), ("let store = Store()", "self.store.save()", false),
        ("let done: () -> Void", "parse(); self.done()", false),
        ("let done: () -> Void; struct Other { func done() {} }", "self.done()", true),
    ])
    func aClosureCallsBackIfItCallsOnlyWhatWasGiven(_ members: String, _ body: String, _ callsBack: Bool) throws {
        #expect(try roles(of: "later { \(body) }", members: members).contains(.callsBack) == callsBack)
    }

    @Test func aHelperIsNoCodeOfAnOperation() throws {
        let source =
            "class Logger { func log() { queue.async { print(1) } } }\nclass Job: Operation {}\nextension Job { func go() {} }"
        let spans = try PreparedProgram([("a.swift", source)]).spans
        #expect(spans.map(\.role) == [.method] && spans.first?.owner == "Job" && spans.first?.line == 3)
    }

    @Test(
        arguments: [
            ("override var isAsynchronous: Bool { true }", [.asynchronous]),
            ("override var isAsynchronous: Bool { false }", []),
            ("override var isReady: Bool { open }", [.ownReadiness]),
            ("override var isReady: Bool { super.isReady && open }", []),
        ] as [(String, [SourceSpan.Role])])
    func anOverrideIsNotedForWhatItClaims(_ member: String, _ expected: [SourceSpan.Role]) throws {
        let spans = try PreparedProgram([("a.swift", "class Job: Operation { \(member) }")]).spans
        #expect(spans.filter { $0.owner == "Job" }.map(\.role) == expected)
    }
}

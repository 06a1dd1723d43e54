import Testing
import Trace

@testable import TestSupport

/// A faulty program, and the edit that its finding's fix asks for.
struct Repair: CustomTestStringConvertible, Sendable {
    let code: String
    /// Words that the fix must hold.
    let advice: String
    let source: @Sendable () -> String
    let edits: [(old: String, new: String)]
    let command: [String]
    /// The codes of the other findings that the faulty program gives.
    let others: [String]

    var testDescription: String { "\(code): \(advice)" }

    init(
        _ code: String, _ advice: String, _ source: @autoclosure @escaping @Sendable () -> String,
        _ edits: (old: String, new: String)..., command: [String] = ["run"], others: [String] = []
    ) {
        self.code = code
        self.advice = advice
        self.source = source
        self.edits = edits
        self.command = command
        self.others = others
    }
}

private func program(_ text: String) -> String { "import Foundation\n" + text }

private func broken(_ sound: String, as faulty: String, main: String = finishesLater, then: String = runsOneThenNext)
    -> String
{
    program(job(main: main, base: soundBase.swapping(sound, for: faulty), then: then))
}

private let cancelCheck = "guard !isCancelled else { return move(to: .finished) }"
private let afterSlow = """
    let first = BlockOperation { usleep(100_000) }, second = Work()
    second.addDependency(first)
    OperationQueue().addOperations([first, second], waitUntilFinished: true)
    """

let repairs: [Repair] = [
    Repair(
        "never-finished", "Catch it", caseText("throws-past-finish"),
        ("try await pull()", "do { try await pull() } catch {}")),
    Repair(
        "never-finished", "Finish before it returns",
        program(job(main: "DispatchQueue.global().async {\nif Bool(\"x\") == nil { return }\nself.finish() }")),
        ("{ return }\nself", "{ return self.finish() }\nself")),
    Repair(
        "never-finished", "in its last callback", program(job(main: "DispatchQueue.global().async { print(1) }")),
        ("print(1)", "print(1); self.finish()")),
    Repair(
        "never-finished", "only read the state", caseText("stale-ready"),
        ("if lock.withLock({ defer { asked = true }; return !asked }) { check() }", ""),
        ("return false", "return lock.withLock { open }"),
        ("func check()", "override init() { super.init(); check() }\nfunc check()")),
    Repair(
        "missing-notification", "@objc", caseText("affecting-without-objc"),
        ("class func keyPathsForValuesAffectingIsE", "@objc class func keyPathsForValuesAffectingIsE"),
        ("class func keyPathsForValuesAffectingIsF", "@objc class func keyPathsForValuesAffectingIsF")),
    Repair(
        "missing-notification", "willChangeValue and didChangeValue", caseText("dynamic-flag"),
        (
            "running = newValue",
            #"willChangeValue(forKey: "isExecuting"); running = newValue; didChangeValue(forKey: "isExecuting")"#
        ),
        (
            "done = newValue",
            #"willChangeValue(forKey: "isFinished"); done = newValue; didChangeValue(forKey: "isFinished")"#
        )),
    Repair(
        "missing-notification", "Mark phase dynamic",
        caseText("affecting-without-objc").replacing("class func", with: "@objc class func").swapping(
            "dynamic var", for: "var"),
        ("@objc var", "@objc dynamic var")),
    Repair(
        "finished-twice", "Return after the first",
        program(
            job(
                main: "DispatchQueue.global().async {\nif Bool(\"x\") == nil { self.finish() }\nself.finish() }",
                base: soundBase.swapping("guard old != next else { return }", for: ""))),
        ("{ self.finish() }\n", "{ return self.finish() }\n")),
    Repair(
        "unbalanced-notification", "Send willChangeValue", caseText("lone-did"),
        ("lock.withLock { phase += 1 }", "keys.forEach { willChangeValue(forKey: $0) }; lock.withLock { phase += 1 }")),
    Repair(
        "state-regressed", "before the work begins", caseText("finishes-inside-main"),
        ("main()\n        move(to: .executing)", "move(to: .executing)\n        main()")),
    Repair(
        "finished-unstarted", "Do not finish in cancel()",
        program(
            job(
                main: finishesLater, members: "override func cancel() { super.cancel(); finish() }",
                then:
                    "queue.isSuspended = true; let work = Work(); queue.addOperation(work); work.cancel(); queue.isSuspended = false"
            )),
        ("super.cancel(); finish()", "super.cancel()")),
    Repair(
        "dependency-ignored", "super.isReady",
        program(job(main: finishesLater, members: "override var isReady: Bool { true }", then: afterSlow)),
        ("isReady: Bool { true }", "isReady: Bool { super.isReady }")),
    Repair(
        "dependency-cycle", "Remove one addDependency",
        program(
            "let a = Operation(), b = Operation()\na.addDependency(b); b.addDependency(a)\nOperationQueue().addOperations([a, b], waitUntilFinished: true)"
        ),
        ("; b.addDependency(a)", "")),
    Repair("deadlock", "signal()", caseText("forgets-signal"), ("upload {}", "upload { uploaded.signal() }")),
    Repair(
        "deadlock", "completionBlock", caseText("lost-continuation"),
        (
            "q.addOperation { c.resume() }",
            "let last = BlockOperation(); last.completionBlock = { c.resume() }; q.addOperation(last)"
        )),
    Repair(
        "queue-stopped", "isSuspended",
        program("let queue = OperationQueue()\nqueue.isSuspended = true\nqueue.addOperation {}"),
        ("addOperation {}", "addOperation {}\nqueue.isSuspended = false")),
    Repair(
        "enqueued-twice", "Make a new one",
        program(
            "let queue = OperationQueue(), a = Operation()\nqueue.addOperations([a], waitUntilFinished: true)\nqueue.addOperation(a)"
        ),
        ("addOperation(a)", "addOperation(Operation())")),
    Repair(
        "started-unready", "Check isReady",
        program("let a = BlockOperation(); a.addDependency(BlockOperation())\na.start()"),
        ("a.start()", "if a.isReady { a.start() }")),
    Repair(
        "timed-out", "Check isCancelled", caseText("loop-ignores-cancel"),
        (
            "q.addOperation { while !writable { usleep(1000) } }",
            "let loop = BlockOperation(); loop.addExecutionBlock { while !writable, !loop.isCancelled { usleep(1000) } }; q.addOperation(loop)"
        ),
        command: ["run", "--timeout", "2"]),
    Repair(
        "crashed", "Check the index", caseText("plain-crash"),
        ("print(numbers[0])", "if numbers.count > 0 { print(numbers[0]) }")),
    Repair(
        "crashed", "@objc dynamic",
        program("final class Model: NSObject { var step = 0 }\nlet token = Model().observe(\\.step) { _, _ in }"),
        ("var step", "@objc dynamic var step")),
    Repair(
        "wrong-thread", "@Sendable", caseText("isolation-trap"), ("Store { print", "Store { @Sendable in print"),
        command: ["run", "--swift-version", "6"]),
    Repair(
        "work-never-began", "Call main()",
        broken("move(to: .executing)\n        main()", as: "move(to: .executing) // begin"),
        ("// begin", "; main()")),
    Repair(
        "test-failed", "Compare what the test expects", caseText("two-tests"),
        ("#expect(job.isFinished)", "#expect(!job.isFinished)")),
    Repair(
        "finished-early", "Wait for the other queue", caseText("inner-queue"),
        ("n) } }", "n) } }\ninner.waitUntilAllOperationsAreFinished()")),
    Repair(
        "finished-early", "Override main()", caseText("super-start"),
        ("func start() {\n        super.start()", "func main() {")),
    Repair(
        "finished-early", "only tell the work to stop", caseText("work-outlives-finish"),
        ("; if isExecuting { finish() }", "")),
    Repair(
        "finished-early", "Do not finish here", caseText("already-async"),
        ("body(self)\n        finish()", "body(self)")),
    Repair(
        "finished-twice", "never super.start()", caseText("completes-twice"), ("        super.start()", "main()"),
        others: ["wrong-flag"]),
    Repair(
        "ran-cancelled", "check isCancelled first",
        broken(cancelCheck, as: "// check", then: "let work = Work(); work.cancel(); queue.addOperation(work)"),
        ("// check", cancelCheck)),
    Repair(
        "cancel-ignored", "super.cancel()",
        program("class Deaf: Operation { override func cancel() {} }\nDeaf().cancel()"),
        ("cancel() {}", "cancel() { super.cancel() }")),
    Repair(
        "wrong-flag", "Make isExecuting true", broken("move(to: .executing)\n", as: "// executing\n"),
        ("// executing", "move(to: .executing)")),
    Repair(
        "data-race", "one lock", caseText("shared-array"), ("var rows", "let lock = NSLock(); var rows"),
        ("self.rows.append(i)", "self.lock.withLock { self.rows.append(i) }"), command: ["run", "--sanitize"]),
    Repair(
        "order-dependent", "an operation of its own", caseText("completion-race"),
        (
            "fetch.completionBlock = { use.input = fetch.value }",
            "let pass = BlockOperation { use.input = fetch.value }; pass.addDependency(fetch); use.addDependency(pass); q.addOperation(pass)"
        ),
        command: ["explore"]),
]

extension Repair {
    var isOfPlainRun: Bool { command.first == "run" }

    func check(tracing trace: (String) async throws -> Trace) async throws {
        let faulty = try await trace(source())
        let finding = try #require(faulty.findings.first)
        #expect(Set(faulty.codes) == Set([code] + others), "\(faulty.findings)")
        #expect(finding.code.description == code && finding.fix.text.contains(advice), "\(faulty.findings)")
        let mended = try await trace(edits.reduce(source()) { $0.swapping($1.old, for: $1.new) })
        #expect(mended.findings.isEmpty && mended.ending.outcome == .completed, "\(mended.findings)")
    }
}

private let repairsOfRuns = repairs.filter(\.isOfPlainRun)
private let repairsOfSearches = repairs.filter { !$0.isOfPlainRun }

@Test(arguments: repairsOfRuns)
func applyingAFixGivesACleanRun(_ repair: Repair) async throws {
    try await repair.check { try await recordedTrace(of: $0, Array(repair.command.dropFirst())) }
}

@Test(.slow, arguments: repairsOfSearches)
func applyingAFixGivesACleanSearch(_ repair: Repair) async throws {
    let sandbox = try Sandbox()
    try await repair.check {
        try await sandbox.run([sandbox.binary] + repair.command + ["--json", sandbox.write("program.swift", $0)]).trace
    }
}

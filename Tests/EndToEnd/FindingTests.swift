import Diagnosis
import Testing
import Trace

@testable import TestSupport

private let move = "move(to: .executing)\n        main()"
private let cancelCheck = "guard !isCancelled else { return move(to: .finished) }"
private let cancelledFirst = "let work = Work(); work.cancel(); queue.addOperation(work)"
private let afterSlow = """
    let (first, second) = (BlockOperation { usleep(200000) }, Work())
    second.addDependency(first)
    OperationQueue().addOperations([first, second], waitUntilFinished: true)
    """
private let cancelsTheSecond = """
    queue.isSuspended = true
    let work = Work()
    queue.addOperation(work)
    work.cancel()
    """
private let pollsWhileFinishing = "let work = Work(); queue.addOperation(work); while !work.isFinished { usleep(1000) }"
private let shortTimeout = ["--timeout", "1.5"]

/// Each finding, followed by the near misses that must not raise it.
private let specimens: [Specimen] = [
    Specimen(
        "an early return", ["never-finished"], line: "guard Bool", says: "Waiting behind it: BlockOperation#1",
        job(main: "DispatchQueue.global().async {\nguard Bool(\"x\") != nil else { return }\nself.finish() }")),
    Specimen(
        "a Timer on a worker", ["never-finished"], says: "no run loop",
        job(main: "_ = Timer.scheduledTimer(withTimeInterval: 0.01, repeats: false) { _ in self.finish() }")),
    Specimen(
        "a timer source that is let go", ["never-finished"],
        job(
            main:
                "let t = DispatchSource.makeTimerSource(); t.setEventHandler { self.finish() }; t.schedule(deadline: .now() + 30); t.resume()"
        )),
    Specimen(
        "a group that is never left", ["never-finished"], says: "never became empty",
        job(
            main: "group.enter(); group.notify(queue: .global()) { self.finish() }",
            members: "let group = DispatchGroup()")),
    Specimen(
        "a download that forgets", ["never-finished"],
        job(main: "URLSession.shared.dataTask(with: URL(string: \"data:,x\")!) { _, _, _ in }.resume()")),
    Specimen(
        "a task that forgets", ["never-finished"], job(main: "Task { try await Task.sleep(for: .milliseconds(20)) }")),
    Specimen(
        "the child of a group forgets", ["never-finished"], says: "Job#1 started",
        job(
            main:
                "let end = BlockOperation { self.finish() }; let child = Job(); end.addDependency(child); OperationQueue().addOperations([child, end], waitUntilFinished: false)"
        )),
    Specimen(
        "forgotten beside a ticker", ["never-finished"],
        job(
            main: "",
            then: runsOneThenNext + "\n_ = Timer.scheduledTimer(withTimeInterval: 0.2, repeats: true) { _ in }"),
        arguments: shortTimeout),
    Specimen("forgotten after a start by hand", ["never-finished"], job(main: "", then: "Work().start()")),
    Specimen(
        "a dependency in no queue", ["never-finished"], says: "never added",
        "let a = BlockOperation(); a.addDependency(BlockOperation()); OperationQueue().addOperation(a)"),
    Specimen(
        "a throw skips the finish", ["never-finished"],
        job(
            main:
                "let t = Task { try await Task.sleep(for: .seconds(500)); self.finish() }; DispatchQueue.global().asyncAfter(deadline: .now() + 0.3) { t.cancel() }"
        )),
    Specimen(
        "the notify of a cancelled item", [],
        job(
            main:
                "let w = DispatchWorkItem {}; w.notify(queue: .global()) { self.finish() }; DispatchQueue.global().asyncAfter(deadline: .now() + 0.4, execute: w); w.cancel()"
        )),
    Specimen(
        "finished from outside", [],
        job(
            main: "",
            then:
                "let work = Work(); queue.addOperation(work); DispatchQueue.main.asyncAfter(deadline: .now() + 0.5) { work.finish() }"
        )),

    Specimen("the wrong key", ["missing-notification"], says: "did send: isExecuting", caseText("fixed-keys")),
    Specimen(
        "the short spelling of a key", [],
        job(main: finishesLater, base: soundBase.swapping("\"isFinished\"", for: "\"finished\""))),
    Specimen(
        "no word of isExecuting", ["missing-notification"], says: "isExecuting",
        job(
            main: "DispatchQueue.global().asyncAfter(deadline: .now() + 0.5) { self.finish() }",
            base: soundBase.swapping("\"isExecuting\"", for: "\"busy\""))),
    Specimen(
        "finished in silence inside start", ["missing-notification"],
        "final class A: Operation { var d = false; override var isFinished: Bool { d }; override func start() { d = true } }\nOperationQueue().addOperation(A())"
    ),
    Specimen(
        "ready in silence", ["missing-notification"], says: "isReady",
        "final class A: Operation { var r = false; override var isReady: Bool { r } }\nlet a = A(); OperationQueue().addOperation(a); a.r = true"
    ),
    Specimen(
        "ready with a word", [],
        "final class A: Operation { var r = false; override var isReady: Bool { r } }\nlet a = A(); OperationQueue().addOperation(a)\na.willChangeValue(forKey: \"isReady\"); a.r = true; a.didChangeValue(forKey: \"isReady\")"
    ),

    Specimen(
        "main before executing", ["state-regressed"],
        job(main: "finish()", base: soundBase.swapping(move, for: "main(); move(to: .executing)"))),
    Specimen("finishing inside main", [], job(main: "finish()")),

    Specimen(
        "cancel finishes", ["finished-unstarted"],
        job(main: finishesLater, base: caseText("base-cancel-finishes"), then: cancelsTheSecond)),
    Specimen(
        "cancel leaves it to start", [],
        job(main: finishesLater, then: cancelsTheSecond + "\nqueue.isSuspended = false")),

    Specimen(
        "isReady without super", ["dependency-ignored"],
        job(main: finishesLater, members: "override var isReady: Bool { true }", then: afterSlow)),
    Specimen(
        "cancelled while it depends", [],
        job(main: finishesLater, then: afterSlow.swapping("(first)", for: "(first); second.cancel()"))),

    Specimen(
        "a ring of three", ["dependency-cycle"],
        says: "BlockOperation#1 -> BlockOperation#2 -> BlockOperation#3 -> BlockOperation#1",
        "let o = (0..<3).map { _ in BlockOperation() }\nfor i in 0..<3 { o[i].addDependency(o[(i + 1) % 3]) }\nOperationQueue().addOperations(o, waitUntilFinished: true)"
    ),
    Specimen(
        "a ring through a barrier", ["dependency-cycle"], says: "barrier",
        "let (q, a, b) = (OperationQueue(), BlockOperation(), BlockOperation())\na.addDependency(b); q.addOperation(a); q.addBarrierBlock {}; q.addOperation(b)"
    ),
    Specimen(
        "a diamond", [],
        "let o = (0..<4).map { _ in BlockOperation() }\nfor (a, b) in [(1, 0), (2, 0), (3, 1), (3, 2)] { o[a].addDependency(o[b]) }\nOperationQueue().addOperations(o, waitUntilFinished: true)"
    ),

    Specimen(
        "waiting on its own queue", ["deadlock"], line: "inner.wait", says: "needs a slot",
        caseText("waits-on-own-queue")),
    Specimen("waiting on a wider queue", [], caseText("waits-on-own-queue").swapping("Count = 1", for: "Count = 2")),
    Specimen(
        "a did under the lock", ["deadlock"], line: "didChangeValue", says: "holds itself", caseText("did-under-lock")),
    Specimen(
        "a did under a recursive lock", [],
        job(
            main: "finish()",
            base: soundBase.swapping("NSLock", for: "NSRecursiveLock").swapping(
                "let old =", for: "lock.lock(); defer { lock.unlock() }; let old ="))),
    Specimen(
        "main waits for main-queue work", ["deadlock"], line: "waitUntilAll", says: "has to run on the main thread",
        job(
            main: "DispatchQueue.main.async { self.finish() }",
            then: runsOneThenNext + "\nqueue.waitUntilAllOperationsAreFinished()")),
    Specimen(
        "main waits for the main operation queue", ["deadlock"],
        "OperationQueue.main.addOperations([BlockOperation()], waitUntilFinished: true)"),
    Specimen(
        "main.sync while main waits", ["deadlock"],
        "OperationQueue().addOperations([BlockOperation { DispatchQueue.main.sync {} }], waitUntilFinished: true)"),
    Specimen("main.sync while main is free", [], "OperationQueue().addOperation { DispatchQueue.main.sync {} }"),
    Specimen(
        "a semaphore on the main thread", ["deadlock"], line: "s.wait",
        "let s = DispatchSemaphore(value: 0)\nDispatchQueue.main.async { s.signal() }\ns.wait()"),
    Specimen(
        "sync inside sync", ["deadlock"], says: "already on",
        "let q = DispatchQueue(label: \"q\")\nq.sync { q.sync {} }"),
    Specimen(
        "two locks in two orders", ["deadlock"], says: "holds",
        "let (a, b, s) = (NSLock(), NSLock(), DispatchSemaphore(value: 0))\na.lock()\nOperationQueue().addOperation { b.lock(); s.signal(); a.lock() }\ns.wait(); b.lock()"
    ),

    Specimen(
        "width 0", ["queue-stopped"], line: "= 0",
        "let q = OperationQueue()\nq.maxConcurrentOperationCount = 0\nq.addOperation {}"),
    Specimen(
        "suspended by toggle", ["queue-stopped"],
        "let q = OperationQueue(); q.addOperation {}; q.isSuspended.toggle(); q.addOperation {}"),
    Specimen(
        "resumed later", [],
        "let q = OperationQueue(); q.isSuspended = true; q.addOperation {}\nDispatchQueue.global().asyncAfter(deadline: .now() + 0.5) { q.isSuspended = false }"
    ),

    Specimen(
        "added after finishing", ["enqueued-twice"], line: "q.addOperation(a)", says: "after it had finished",
        "let (q, a) = (OperationQueue(), BlockOperation())\nq.addOperations([a], waitUntilFinished: true)\nq.addOperation(a)"
    ),
    Specimen(
        "many blocks at one address", [],
        "let q = OperationQueue()\nfor _ in 0..<50 { q.addOperation {}; q.waitUntilAllOperationsAreFinished() }"),

    Specimen(
        "a plain one started unready", ["started-unready"], line: "a.start",
        "let a = BlockOperation(); a.addDependency(BlockOperation())\na.start()"),
    Specimen(
        "an asynchronous one started unready", ["started-unready"],
        job(main: finishesLater, then: "let a = Work(); a.addDependency(BlockOperation()); a.start()")),
    Specimen(
        "started in order", [],
        job(
            main: finishesLater,
            then: "let (a, b) = (Work(), BlockOperation()); a.addDependency(b); b.start(); a.start()")),

    Specimen(
        "work due after the timeout", ["timed-out"], line: "+ 500", says: "due after",
        job(main: "DispatchQueue.global().asyncAfter(deadline: .now() + 500) { self.finish() }"),
        arguments: shortTimeout),
    Specimen("a long sleep", ["timed-out"], line: "sleep(500)", job(main: "sleep(500)"), arguments: shortTimeout),

    Specimen(
        "work left behind", ["finished-early"], line: "asyncAfter",
        job(main: "DispatchQueue.main.asyncAfter(deadline: .now() + 0.5) { print(1) }; finish()")),
    Specimen(
        "a download left behind", ["finished-early"],
        job(
            main:
                "URLSession.shared.dataTask(with: URL(string: \"data:,x\")!) { _, _, _ in print(1) }.resume(); finish()",
            then: "Work().start()"
        ).swapping("URLSession.shared", for: "URLSession(configuration: .default, delegate: nil, delegateQueue: .main)")
    ),
    Specimen(
        "a watchdog called off", [],
        job(
            main:
                "let w = DispatchWorkItem {}; DispatchQueue.main.asyncAfter(deadline: .now() + 5, execute: w); w.cancel(); finish()"
        )),

    Specimen(
        "finishing twice", ["finished-twice"],
        job(main: "finish(); finish()", base: soundBase.swapping("guard old != next else { return }", for: ""))),
    Specimen("finishing twice, guarded", [], job(main: "finish(); finish()")),

    Specimen(
        "a did with no will", ["unbalanced-notification"],
        job(main: "finish()", base: soundBase.swapping("willChangeValue(forKey: next.rawValue)", for: ""))),
    Specimen("a will with no did", ["unbalanced-notification"], job(main: "willChangeValue(forKey: \"x\"); finish()")),
    Specimen(
        "nested pairs", [],
        job(
            main:
                "for _ in 0..<2 { willChangeValue(forKey: \"x\") }; for _ in 0..<2 { didChangeValue(forKey: \"x\") }; finish()"
        )),

    Specimen(
        "start does not check", ["ran-cancelled"],
        job(main: finishesLater, base: soundBase.swapping(cancelCheck, for: ""), then: cancelledFirst)),
    Specimen(
        "main checks instead", [],
        job(
            main: "if isCancelled { print(\"no\"); return finish() }\n" + finishesLater,
            base: soundBase.swapping(cancelCheck, for: ""), then: cancelledFirst)),

    Specimen(
        "cancel without super", ["cancel-ignored"],
        job(main: finishesLater, members: "override func cancel() {}", then: cancelledFirst)),
    Specimen(
        "cancel only finishes", ["cancel-ignored"],
        job(
            main: "", members: "override func cancel() { finish() }",
            then: "let work = Work(); work.start(); work.cancel()")),
    Specimen(
        "cancel after the finish", [],
        job(main: "finish()", then: "let work: Operation = Work(); work.start(); work.cancel()")),

    Specimen(
        "unlocked state", ["data-race"], says: "wrote at line",
        job(main: finishesLater, base: unlockedBase, then: pollsWhileFinishing), arguments: ["--sanitize"]),
    Specimen(
        "one read among many operations", ["data-race"],
        job(
            main: "finish()", base: unlockedBase,
            then:
                "let all = (0..<50).map { _ in Work() }; let first: Operation = all[0]; _ = first.isFinished\nqueue.addOperations(all, waitUntilFinished: false); usleep(300000); _ = first.isFinished"
        ), arguments: ["--sanitize"]),
    Specimen(
        "groups and barriers under the sanitizer", [],
        job(
            main:
                "let g = DispatchGroup(); DispatchQueue.global().async(group: g) { usleep(99000) }; g.notify(queue: .main) { DispatchQueue(label: \"\").async(flags: .barrier) { usleep(99000); self.finish() } }"
        ), arguments: ["--sanitize"]),
    Specimen(
        "a task that is resumed", [],
        "await withCheckedContinuation { c in OperationQueue.main.addOperation { c.resume() } }"),
    Specimen("locked state", [], job(main: finishesLater, then: pollsWhileFinishing), arguments: ["--sanitize"]),
]

struct FindingTests {
    @Test(arguments: specimens)
    func aProgramGivesExactlyItsFindings(_ specimen: Specimen) async throws { try await specimen.check() }

    @Test(arguments: FindingKind.all.map(\.name))
    func everyCodeIsRaisedAndExplained(_ code: String) async throws {
        // A fault of Linux's Foundation leaves the program nothing to repair.
        #expect(repairs.contains { $0.code == code } != (code == "linux-fault"))
        let result = try await Sandbox().oplab("explain", code)
        #expect(result.status == 0 && result.output.split(separator: "\n").count > 3)
    }

    /// Each is quiet for many times as long as it takes to recognise a stuck program.
    @Test(
        .slow,
        arguments: [
            "Thread.sleep(forTimeInterval: 0.6); finish()",
            "_ = DispatchSemaphore(value: 0).wait(timeout: .now() + 0.6); finish()",
            "let c = NSCondition(); c.lock(); _ = c.wait(until: Date() + 0.6); c.unlock(); finish()",
            "Task { try await Task.sleep(nanoseconds: 600_000_000); self.finish() }",
            "Task { try await Task.sleep(for: .milliseconds(600)); self.finish() }",
            "_ = Timer.scheduledTimer(withTimeInterval: 0.6, repeats: false) { _ in self.finish() }; RunLoop.current.run(until: Date() + 0.7)",
            "RunLoop.main.add(Timer(timeInterval: 0.6, repeats: true) { $0.invalidate(); self.finish() }, forMode: .default); DispatchQueue.main.async {}",
            "DispatchQueue.concurrentPerform(iterations: 2) { usleep(300000 * UInt32($0 + 1)) }; finish()",
            "Thread { usleep(600000); self.finish() }.start()",
            "let p = Process(); p.executableURL = URL(filePath: \"/bin/sleep\"); p.arguments = [\"0.6\"]; p.terminationHandler = { _ in self.finish() }; try! p.run()",
        ])
    func slowIsNotStuck(_ body: String) async throws {
        #expect(try await Specimen("", [], job(main: body)).check(isLive: true).printed == ["next"])
    }
}

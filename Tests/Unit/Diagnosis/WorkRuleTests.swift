import Diagnosis
import SourceSpans
import Testing
import Trace

/// The rules about an operation's work: what was free to run after the finish, and what went on after a cancel.
struct WorkRuleTests {
    /// An operation that schedules one piece of work, and finishes.
    func leavingWork(via: Via = .async) -> Script {
        var run = Script()
        run.begin("a")
        run.work(.scheduled, "a", via: via)
        run.finish("a")
        return run
    }

    @Test func onlyWorkThatRunsTheOperationsOwnCodeIsLeftBehind() {
        var run = leavingWork()
        var helper = run
        for action in [Work.Action.began, .ended] { helper.add(.work(Work(id: 1, action)), "a", thread: 3) }
        #expect(helper.codes() == [])
        run.runWork(of: "a")
        #expect(run.codes() == ["finished-early"])
    }

    @Test func workThatWasCancelledIsNotLeftBehind() {
        var run = leavingWork()
        run.work(.cancelled, "a")
        run.runWork(of: "a")
        #expect(run.codes() == [])
    }

    @Test(arguments: [(Via.async, []), (.network, ["finished-early"])])
    func aCallbackIsHandedOnOnlyIfNothingDelaysIt(_ via: Via, _ codes: [String]) {
        var run = leavingWork(via: via)
        run.runWork(.callsBack, of: "a")
        #expect(run.codes() == codes)
    }

    @Test(arguments: [(nil, []), (1, ["finished-early"])] as [(Int?, [String])])
    func somethingMustCountOnTheFinish(_ width: Int?, _ codes: [String]) {
        var run = Script()
        run.queue(width: width)
        run.call(.enqueue, "a")
        run.call(.start, "a")
        run.work(.scheduled, "a")
        run.returnFromMain("a")
        run.runWork(of: "a")
        #expect(run.codes() == codes)
    }

    @Test(arguments: [(false, ["finished-early"]), (true, [])])
    func workThatEndsFirstByLuckIsStillLeftBehind(_ waits: Bool, _ codes: [String]) {
        var run = Script()
        run.begin("a")
        run.work(.scheduled, "a", via: .async)
        run.runWork(of: "a")
        if waits { run.add(.wait(Wait(for: .semaphore)), "a") }
        run.finish("a")
        #expect(run.codes() == codes)
    }

    @Test func theQueueMayReadTheFinishBeforeTheWorkAnnouncesIt() {
        var run = Script()
        run.begin("a")
        run.work(.scheduled, "a", via: .async)
        run.add(.work(Work(id: 1, .began)), "a", thread: 3)
        run.run(line: 100, .closure, of: "a", thread: 3)
        run.change("a", Key.executing, to: false)
        run.add(.kvo(Change(.will, Key.finished)), "a", thread: 3)
        run.add(.flag(FlagReading(key: Key.finished, value: true, accepted: true)), "a")
        run.add(.kvo(Change(.did, Key.finished, value: true)), "a", thread: 3)
        #expect(run.codes() == [])
    }

    /// An operation that another thread has cancelled while it is in a loop.
    func cancelled() -> Script {
        var run = Script()
        run.begin("a")
        run.run(line: 99, .loop, of: "a")
        run.add(.operation(OperationCall(.cancel)), "a", thread: 1)
        return run
    }

    @Test(arguments: [(1, false, false), (2, false, true), (2, true, false)])
    func roundsOfALoopIgnoreACancelUnlessTheyLook(_ rounds: Int, _ looks: Bool, _ isIgnored: Bool) {
        var run = cancelled()
        for _ in 0..<rounds { run.run(line: 100, .loop, of: "a") }
        if looks { run.call(.seeCancel, "a") }
        run.finish("a")
        #expect(run.codes() == (isIgnored ? ["cancel-ignored"] : []))
    }

    @Test func aLoopSaysNothingIfAHoldLetTheCancelIn() {
        var run = cancelled()
        run.add(.hold(Hold(.released, column: 1)), "a")
        for _ in 0..<2 { run.run(line: 100, .loop, of: "a") }
        run.finish("a")
        #expect(run.codes() == [])
    }

    @Test(arguments: [(1.0, ["cancel-ignored"]), (0.5, [])])
    func delaysAreStepsOnlyIfOneFollowsAnother(_ secondStart: Double, _ codes: [String]) {
        var run = cancelled()
        for (id, start) in [(1, 0), (2, secondStart)] {
            run.run(line: 100, of: "a")
            run.add(.work(Work(id: id, .scheduled, via: .after, due: start + 1)), "a", time: start)
        }
        run.finish("a")
        #expect(run.codes() == codes)
    }
}

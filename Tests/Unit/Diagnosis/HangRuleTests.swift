import Diagnosis
import Messages
import Testing
import Trace

/// The rules about a run as a whole.
struct HangRuleTests {
    @Test func neverFinished() {
        var run = Script()
        run.queue(width: 1)
        run.begin("a")
        run.call(.enqueue, "b")
        #expect(run.codes(.stuck) == ["never-finished"])
        #expect(run.findings(.stuck).first?.details.last?.text == "Waiting behind it: b.")
        run.add(.pending(Pending(id: 1, via: .after)), "a")
        #expect(run.codes(.timedOut) == ["timed-out"])
    }

    @Test func neverStarted() {
        var run = Script()
        run.call(.depend, "a", other: "forgotten")
        run.call(.enqueue, "a")
        #expect(run.codes(.stuck) == ["never-finished"] && run.findings(.stuck).first?.op == "forgotten")
    }

    @Test func dependencyCycle() {
        var run = Script()
        run.call(.depend, "a", other: "b")
        run.call(.depend, "b", other: "a")
        for op in ["a", "b"] { run.call(.enqueue, op) }
        #expect(run.codes(.stuck) == ["dependency-cycle"])
        #expect(run.findings(.stuck).first?.details.first?.text == "Each waits for the next: a -> b -> a.")
    }

    @Test func queueStopped() {
        var run = Script()
        run.queue(suspended: true)
        run.call(.enqueue, "a")
        #expect(run.codes(.stuck) == ["queue-stopped"])
        run.add(.pending(Pending(id: 1, via: .after)))
        #expect(run.codes(.timedOut) == ["timed-out"], "the pending work may resume it")
    }

    @Test func aRingOfWaitsIsADeadlock() {
        var run = Script()
        run.queue(width: 1)
        run.begin("outer")
        run.call(.enqueue, "inner", other: "outer")
        run.add(.thread(ThreadState(.blocked, waitsFor: .operation, target: "inner")), "outer")
        #expect(run.codes(.stuck) == ["deadlock"] && run.findings(.stuck).first?.place?.line == run.line)
    }

    @Test func aWaitThatNothingCanEndIsADeadlock() {
        var run = Script()
        run.add(.thread(ThreadState(.blocked, waitsFor: .semaphore)), thread: 1)
        #expect(run.codes(.stuck) == ["deadlock"] && run.codes(.timedOut) == ["timed-out"])
    }

    @Test func aBusyThreadIsTimedOutAtItsLine() {
        var run = Script()
        run.begin("a")
        run.add(.thread(ThreadState(.busy)), "a")
        #expect(run.codes(.timedOut) == ["timed-out"] && run.findings(.timedOut).first?.place?.line == run.line)
    }

    @Test func eachDataRaceIsToldOnce() {
        var run = Script()
        run.add(.race(Race(writes: true, otherWrites: false, other: Place(line: 2))))
        run.add(.race(Race(writes: false, otherWrites: true, other: Place(line: 1))))
        #expect(run.codes() == ["data-race"])
        #expect(run.findings().first?.details.map(\.text) == ["One wrote at line 1.", "The other read at line 2."])
    }

    @Test func noTwoRulesShareACode() { #expect(Set(FindingKind.all.map(\.code)).count == FindingKind.all.count) }
}

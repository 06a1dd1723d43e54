import Diagnosis
import Messages
import Testing
import Trace

/// The rules about what one operation did. Each test checks the near miss as well as the fault.
struct ConductRuleTests {
    @Test func cancelIgnored() {
        var run = Script()
        run.begin("a")
        run.call(.cancel, "a")
        run.finish("a")
        #expect(run.codes() == [])
        run.read("a", Key.cancelled, as: false)
        #expect(run.codes() == ["cancel-ignored"])
    }

    @Test func dependencyIgnored() {
        var run = Script()
        for op in ["cancelled", "eager"] { run.call(.depend, op, other: "first") }
        run.call(.cancel, "cancelled")
        run.begin("cancelled")
        run.finish("cancelled")
        #expect(run.codes() == [])
        run.begin("eager")
        run.finish("eager")
        #expect(run.findings().map(\.message.text) == ["eager started before its dependency first had finished."])
    }

    @Test func enqueuedTwice() {
        var run = Script()
        run.begin("a")
        run.finish("a")
        run.call(.enqueue, "a")
        #expect(run.codes(.crashed) == ["enqueued-twice"])
        #expect(run.findings(.crashed).first?.place?.line == run.line)
        #expect(run.findings(.crashed).first?.message.text.contains("after it had finished") == true)
    }

    @Test func finishedTwice() {
        var run = Script()
        run.begin("a")
        run.finish("a")
        #expect(run.codes() == [])
        run.add(.kvo(Change(.will, Key.finished)), "a", thread: 3)
        run.add(.kvo(Change(.did, Key.finished, value: true)), "a", thread: 3)
        #expect(run.codes() == ["finished-twice"] && run.findings().first?.place?.line == run.line)
    }

    @Test func finishedUnstarted() {
        var run = Script()
        run.finish("never queued")
        #expect(run.codes() == [])
        run.call(.enqueue, "a")
        run.finish("a")
        #expect(run.codes(.stuck) == ["finished-unstarted"])
    }

    @Test func missingNotification() {
        var run = Script()
        run.begin("a")
        run.read("a", Key.finished, as: true)
        #expect(run.codes(.stuck) == ["missing-notification"])
        #expect(run.codes(.crashed) == ["crashed"], "the did may have been about to come")
    }

    @Test func ranCancelled() {
        var run = Script()
        for op in ["looks", "does not look"] {
            run.call(.cancel, op)
            run.begin(op)
            run.call(.enterCancelled, op)
            if op == "looks" { run.call(.seeCancel, op) }
            run.add(.output("working", .stdout), op)
            run.finish(op)
        }
        #expect(run.codes() == ["ran-cancelled"] && run.findings().first?.op == "does not look")
    }

    @Test func startedUnready() {
        var run = Script()
        run.add(.operation(OperationCall(.start, byHand: true, ready: true)), "ready")
        #expect(run.codes(.crashed) == ["crashed"])
        run.add(.operation(OperationCall(.start, byHand: true, ready: false)), "unready")
        #expect(run.codes(.crashed) == ["started-unready"])
    }

    @Test func stateRegressedIsSeenByTheViewsToo() {
        var run = Script()
        run.begin("a")
        run.finish("a")
        run.add(.kvo(Change(.will, Key.executing)), "a")
        run.add(.kvo(Change(.did, Key.executing, value: true, raced: true)), "a")
        #expect(run.codes() == [], "a value that was read during the finish proves nothing")
        run.change("a", Key.finished, to: false)
        #expect(run.codes() == ["state-regressed"])
        let lifecycle = Lifecycle()
        #expect(run.events.flatMap(lifecycle.apply).map(\.stage) == [.ready, .executing, .finished, .executing])
    }

    @Test func unbalancedNotification() {
        var run = Script()
        run.add(.kvo(Change(.did, "x", origin: .foundation)), "a")
        #expect(run.codes() == [])
        run.add(.kvo(Change(.will, "x")), "a")
        #expect(run.codes() == ["unbalanced-notification"] && run.codes(.crashed) == ["crashed"])
        run.add(.kvo(Change(.did, "x")), "a")
        #expect(run.codes() == [])
        run.add(.kvo(Change(.did, "x")), "a")
        #expect(run.codes() == ["unbalanced-notification"] && run.findings().first?.isError == false)
        run.add(.kvo(Change(.did, "finished")), "a")
        #expect(run.codes() == ["unbalanced-notification"] && run.findings().first?.isError == true)
    }

    @Test func bothSpellingsOfAKeyAreOne() {
        var run = Script()
        run.call(.start, "a")
        run.add(.kvo(Change(.will, "finished")), "a")
        run.add(.kvo(Change(.did, Key.finished, value: true)), "a")
        #expect(run.codes() == [])
    }

    @Test func wrongFlag() {
        var run = Script()
        run.begin("a")
        run.change("a", Key.finished, to: true)
        #expect(run.codes() == ["wrong-flag"])
        run.change("a", Key.executing, to: false)
        #expect(run.codes() == [])
    }

    @Test(arguments: [
        ("Trying to access a behaviour for a task that in not in the registry.", "linux-fault"), ("nil", "crashed"),
    ])
    func linuxFault(_ message: String, _ code: String) {
        var run = Script()
        run.add(.crash(Crash(signal: "SIGILL", message: message)))
        #expect(run.codes(.crashed) == [code])
    }

    @Test func aDependencyThatComesAfterTheStartIsBlamedAtItsLine() {
        var run = Script()
        run.begin("a")
        run.call(.depend, "a", other: "b")
        let line = run.line
        run.finish("a")
        #expect(run.codes() == ["dependency-ignored"] && run.findings().first?.place?.line == line)
    }

    @Test func aDidMustComeOnTheThreadOfItsWill() {
        var run = Script()
        run.add(.kvo(Change(.will, "x")), "a")
        run.add(.kvo(Change(.did, "x")), "a", thread: 3)
        #expect(run.codes() == ["unbalanced-notification"])
    }

    @Test func workNeverBegan() {
        var run = Script()
        run.begin("a")
        #expect(run.codes(.stuck) == ["never-finished"])
        run.call(.skipMain, "a")
        #expect(run.codes(.stuck) == ["work-never-began"])
    }

    @Test(arguments: [(true, "wrong-thread"), (false, "crashed")])
    func aTrapIsToldOnce(_ isWrongQueue: Bool, _ code: String) {
        var run = Script()
        run.add(.crash(Crash(signal: "SIGILL", message: nil, wrongQueue: isWrongQueue)))
        #expect(run.codes(.crashed) == [code])
    }

    @Test func theEarliestRootCauseHidesTheRest() {
        var run = Script()
        run.call(.enqueue, "a")
        run.finish("a")
        run.finish("a")
        run.change("a", Key.executing, to: true)
        #expect(run.codes() == ["finished-unstarted"])
    }

    @Test func errorsComeFirstAndOneFaultIsToldOnce() {
        var run = Script()
        for op in ["a", "b", "c"] {
            run.begin(op)
            run.work(.scheduled, op)
            run.finish(op)
            run.runWork(of: op)
        }
        run.begin("d")
        #expect(run.codes(.stuck) == ["never-finished", "finished-early"])
        #expect(run.findings(.stuck).last?.details.last?.text == "The same goes for b, c.")
    }
}

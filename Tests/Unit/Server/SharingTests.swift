import Course
import Messages
import Testing
import Tutorial

@testable import Server
@testable import TestSupport

/// How a room shares its processors, and slows those who ask too much.
struct SharingTests {
    @Test func turnsGoToThoseWhoAreDueFirst() {
        let requests = [3, 1, 4, 2].map { WorkerPhase.Request(.firstResult, at: $0) }
        #expect(Supervisor.placesInLine(of: requests, free: 1) == [1, 0, 2, 0])
        #expect(Supervisor.placesInLine(of: requests, free: -1) == [3, 1, 4, 2])
    }

    @Test func theRestOfAGradingNeverTakesTheSparePlace() {
        let requests = [WorkerPhase.Request(.restOfGrading, at: 0), WorkerPhase.Request(.firstResult, at: 1)]
        #expect(Supervisor.placesInLine(of: requests, free: 1) == [1, 0])
        #expect(Supervisor.placesInLine(of: requests, free: 2) == [0, 0])
    }

    @Test func theRestOfAGradingGivesWayOnlyToThoseWhoAskSoonAfterIt() {
        var phase = WorkerPhase.busy
        phase.make(.askForTurn(.firstResult, at: 0))
        phase.make(.beginTurn(at: 30))
        phase.make(.askForTurn(.restOfGrading, at: 31))
        let rest = WorkerPhase.Request(.restOfGrading, at: 0)
        #expect(phase == .waitingForTurn(rest, place: 0))
        let others = [3, 20].map { WorkerPhase.Request(.firstResult, at: $0) }
        #expect(Supervisor.placesInLine(of: [rest] + others, free: -1) == [2, 1, 3])
        #expect(Supervisor.placesInLine(of: [rest] + others, free: 0) == [1, 0, 2])
        #expect(Supervisor.placesInLine(of: [rest, others[1]], free: 0) == [1, 2])
    }

    @Test(arguments: [TurnPurpose.firstResult, .restOfGrading], [TurnPurpose.firstResult, .restOfGrading])
    func onlyTheRestOfAGradingGetsASecondTurn(first: TurnPurpose, second: TurnPurpose) {
        var phase = WorkerPhase.inTurn(.init(first, at: 0), since: 0)
        let isGranted = phase.make(.askForTurn(second, at: 170))
        #expect(isGranted == (first == .firstResult && second == .restOfGrading))
    }

    @Test func aRunThatSleepsTakesNoPlaceAndOneThatSpinsBecomesHeavy() {
        var meter = Supervisor.WorkerLoad()
        meter.record(10, at: 0)
        meter.record(10.01, at: 1)
        #expect(!meter.isComputing)
        meter.record(10.02, isRunnable: true, at: 2)
        #expect(meter.isComputing)
        meter.record(12, at: 3)
        #expect(meter.isComputing && !meter.isHeavy)
        meter.record(14, at: 5)
        #expect(meter.isHeavy)
        meter.beginLine()
        #expect(!meter.isHeavy)
    }

    @Test func eachLimitOfTimeIsNamed() {
        var meter = Supervisor.WorkerLoad()
        meter.record(0, at: 0)
        let request = WorkerPhase.Request(.firstResult, at: 0)
        #expect(Supervisor.passedLimit(memory: 0, meter, .waitingForTurn(request, place: 1), at: 500) == nil)
        #expect(
            Supervisor.passedLimit(memory: 0, meter, .inTurn(request, since: 0), at: 181)?.text == "180 s for one run")
        meter.record(121, at: 100)
        #expect(Supervisor.passedLimit(memory: 0, meter, .idle, at: 100)?.text == "120 s of computing")
    }

    @Test func aBucketAllowsItsBurstAndThenItsRateForEachAddress() {
        var buckets = AddressBuckets(TokenBucket.Rate(burst: 3, perSecond: 0.5))
        #expect(
            [0, 0, 0, 0, 1, 2, 2].map { buckets.take(for: "a", at: $0) } == [
                true, true, true, false, false, true, false,
            ])
        #expect(buckets.hasToken(for: "b", at: 2))
    }

    @Test func guessesFromManyAddressesAreSlowedTogether() throws {
        var limit = GuessLimit()
        for number in 0..<Int(ServerLimits.wrongCodes.burst) {
            #expect(throws: Refusal.wrongCode) { try limit.admit(isRight: false, from: "address \(number)", at: 0) }
        }
        #expect(throws: Refusal.tooManyGuesses) { try limit.admit(isRight: true, from: "another", at: 0) }
        try limit.admit(isRight: true, from: "another", at: 1)
    }

    @Test func onlyWhatTheCourseCouldHaveGivenIsKeptOfReportedProgress() throws {
        let course = try Course.builtIn
        let (question, exercise) = ("forgotten-finish/hang", "forgotten-finish/every-path")
        var reported = LearnerProgress()
        reported.current = "../elsewhere"
        reported.steps = [question: .done, "<b>": .done]
        reported.hints[exercise] = .max
        reported.findings[exercise] = ["<img>", "never-finished"]
        reported.predictions[question] = .init(answer: [99], right: true)
        let kept = LearnerProgress().taking(reported, within: course)
        #expect(kept.current == nil && kept.steps == [question: .done] && kept.predictions.isEmpty)
        #expect(kept.findings == [exercise: ["never-finished"]])
        #expect(try kept.hints[exercise] == course[course.position(exercise)].exercise?.hints.count)
    }
}

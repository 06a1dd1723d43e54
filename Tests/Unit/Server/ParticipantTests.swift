import Course
import Glibc
import Messages
import Platform
import Testing
import Tutorial
import Web

@testable import Server
@testable import TestSupport

/// A participant whose worker is a stand-in, which reports whatever a test has it report.
struct ParticipantTests {
    let sandbox: Sandbox

    init() throws {
        sandbox = try Sandbox()
        // As oplab does, or an order to a worker that has just ended would end the tests.
        signal(SIGPIPE, SIG_IGN)
    }

    /// Its worker reports these lines, and then keeps its orders in a file.
    func participant(reporting lines: [[UInt8]]) throws -> Participant {
        try Files.write(lines.flatMap(\.self), to: "\(sandbox.home)/reports")
        let script = "cat \"$0/reports\"; cat >\"$0/orders\""
        let files = LearnerFiles(
            in: WorkFolder(path: sandbox.home), course: try Course.builtIn, isInRoom: true)
        let launch = WorkerLaunch(command: ["/bin/sh", "-c", script, sandbox.home], kind: .room)
        return Participant(launch: launch, language: .english, files: files, record: nil, supervisorSignal: Monitor(0))
    }

    func markup(of participant: Participant) throws -> String {
        try participant.changes(for: nil, after: 0) { true }.patches.map(\.markup).joined()
    }

    @Test(arguments: ["script", "area", "link", "broadcast", "garbage", "flood"])
    func aReportThatCannotBeTrustedEndsTheWorkerAndIsNotShown(_ kind: String) async throws {
        let flood = Patch.add(.results, String(repeating: "forged ", count: 1 << 17))
        let forgeries = [
            "script": [jsonLine(Report.patches([.set(.step, "<img src=\"x\" onerror=\"forged()\">")]))],
            "area": [jsonLine(Report.patches([.set(.vote, "forged")]))],
            "link": [jsonLine(Report.patches([.set(.results, "<a href=\"https://example.com\">forged</a>")]))],
            "broadcast": [jsonLine(Report.talk(.broadcast([.set(.step, "<script>forged</script>")], language: "en")))],
            "garbage": [Array("forged\n".utf8)],
            "flood": Array(repeating: jsonLine(Report.patches([flood])), count: 20),
        ]
        let participant = try participant(reporting: #require(forgeries[kind]))
        defer { participant.close() }
        try await waitUntil("the worker has ended") { try markup(of: participant).contains("Reload the page") }
        let isShown = try markup(of: participant).contains("forged")
        #expect(!isShown && participant.activity == nil)
    }

    @Test func aRunWaitsForItsTurnAndShowsItsPlace() async throws {
        let participant = try participant(reporting: [jsonLine(Report.wantsTurn(.firstResult))])
        defer { participant.close() }
        func orders() -> String { (try? Files.text(at: "\(sandbox.home)/orders")) ?? "" }
        participant.startWorkerIfNeeded()
        try await waitUntil("it wants a turn") {
            participant.activity.map { $0.phase != .busy } == true && orders().contains("begin")
        }
        participant.showPlaceInLine(3)
        #expect(try markup(of: participant).contains("number 3 in line") && !orders().contains("\"go\""))
        participant.grantTurn()
        try await waitUntil("it is told to go") { orders().contains("\"go\"") }
        #expect(try !markup(of: participant).contains("in line"))
    }

    @Test func aReadyFromBeforeTheLatestLineDoesNotEndIt() async throws {
        let ready = jsonLine(Report.ready(linesRead: 0, language: "en", progress: LearnerProgress(), failedStep: nil))
        let participant = try participant(reporting: [
            jsonLine(Report.wantsTurn(.firstResult)), ready, ready, jsonLine(Report.patches([.set(.step, "last")])),
        ])
        defer { participant.close() }
        try participant.enter(.line(":run"))
        try await waitUntil("all were received") { try markup(of: participant).contains("last") }
        #expect(try !markup(of: participant).contains("ready"))
    }

    @Test func aWorkerIsEndedOnlyWhileItsLearnerIsAway() async throws {
        let participant = try participant(reporting: [])
        defer { participant.close() }
        participant.startWorkerIfNeeded()
        try await waitUntil("it has started") { participant.activity != nil }
        participant.endWorker(ifAwayFor: ServerLimits.absenceSeconds)
        #expect(participant.activity != nil)
        participant.endWorker(ifAwayFor: 0)
        #expect(participant.activity == nil)
        try await waitUntil("a page that asks gets another") {
            try !markup(of: participant).isEmpty && participant.activity != nil
        }
    }

    @Test func aPersonWhoAsksTooFastIsRefused() throws {
        let participant = try participant(reporting: [])
        let answers = (0..<100_000).lazy.map { _ in participant.admitsRequest() }
        #expect(try #require(answers.firstIndex(of: false)) >= 300)
    }

    @Test func progressThatCouldNotBeWrittenIsWrittenWithTheNextReport() throws {
        let (course, folder) = (try Course.builtIn, "\(sandbox.home)/learner")
        let record = try LearnerRecord(name: "Ada", in: folder, course: course)
        var progress = LearnerProgress()
        progress.current = course.key(course.positions[1])
        Files.remove(folder)
        try Files.write("in the way", to: folder)
        record.take(progress, language: .english, failedStep: nil)
        #expect(throws: Failure.self) { try record.save() }
        Files.remove(folder)
        try record.save()
        #expect(try LearnerRecord(contentsOf: folder, course: course).progress.current == progress.current)
    }

    @Test func onlySoManyLinesMayWaitAndAWorkerThatWillNotStopIsEnded() async throws {
        let participant = try participant(reporting: [])
        defer { participant.close() }
        for _ in 1...8 { try participant.enter(.line(":run")) }
        #expect(thrown(Refusal.self) { try participant.enter(.line(":run")) } == .stillBusy)
        participant.stop(patience: 0)
        try await waitUntil("it is ended") { try markup(of: participant).contains("did not stop when it was told to") }
    }

    @Test func anActionThatLeavesTheStepStopsWhatIsRunning() async throws {
        let participant = try participant(reporting: [])
        defer { participant.close() }
        participant.startWorkerIfNeeded()
        func orders() -> String { (try? Files.text(at: "\(sandbox.home)/orders")) ?? "" }
        try await waitUntil("it has begun") { orders().contains("begin") }
        try participant.enter(.action(.hint))
        participant.send(.finishScrolling)
        try participant.enter(.action(.back))
        try await waitUntil("it is told to stop") { orders().contains("stop") }
        #expect(orders().split(separator: "\n").dropFirst() == [#"{"finishScrolling":{}}"#, #"{"stop":{}}"#])
    }

    @Test func aClosedServerStartsNoWorker() {
        var phase = WorkerPhase.idle
        let made = [WorkerPhase.Move.askForTurn(.firstResult, at: 0), .close, .end, .start].map { phase.make($0) }
        #expect(made == [false, true, false, false] && phase == .closed)
    }
}

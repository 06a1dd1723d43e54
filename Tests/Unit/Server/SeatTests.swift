import Course
import Glibc
import Messages
import Platform
import Testing
import Tutorial
import Web

@testable import Server
@testable import TestSupport

/// A seat whose worker is a stand-in, which reports whatever a test has it report.
struct SeatTests {
    let sandbox: Sandbox

    init() throws {
        sandbox = try Sandbox()
        // As oplab does, or an order to a worker that has just ended would end the tests.
        signal(SIGPIPE, SIG_IGN)
    }

    /// Its worker reports these lines, and then keeps its orders in a file.
    func seat(reporting lines: [[UInt8]]) throws -> Seat {
        try Files.write(lines.flatMap(\.self), to: "\(sandbox.home)/reports")
        let script = "cat \"$0/reports\"; cat >\"$0/orders\""
        let files = LearnerFiles(
            in: WorkFolder(path: sandbox.home), course: try Course(folder: .builtIn), isInRoom: true)
        let launch = WorkerLaunch(command: ["/bin/sh", "-c", script, sandbox.home], kind: .room)
        return Seat(launch: launch, language: .english, files: files, record: nil, bell: Monitor(0))
    }

    func markup(of seat: Seat) throws -> String {
        try seat.changes(for: nil, after: 0) { true }.patches.map(\.markup).joined()
    }

    @Test(arguments: ["script", "area", "garbage", "flood"])
    func aReportThatCannotBeTrustedEndsTheWorkerAndIsNotShown(_ kind: String) throws {
        let flood = Patch.add(.results, String(repeating: "forged ", count: 1 << 17))
        let forgeries = [
            "script": [jsonLine(Report.patches([.set(.step, "<img src=\"x\" onerror=\"forged()\">")]))],
            "area": [jsonLine(Report.patches([.set(.invitation, "forged")]))],
            "garbage": [Array("forged\n".utf8)],
            "flood": Array(repeating: jsonLine(Report.patches([flood])), count: 20),
        ]
        let seat = try seat(reporting: #require(forgeries[kind]))
        defer { seat.close() }
        try waitUntil("the worker has ended") { try markup(of: seat).contains("Reload the page") }
        let isShown = try markup(of: seat).contains("forged")
        #expect(!isShown && seat.activity == nil)
    }

    @Test func aRunWaitsForItsTurnAndShowsItsPlace() throws {
        let seat = try seat(reporting: [jsonLine(Report.wantsTurn)])
        defer { seat.close() }
        func orders() -> String { (try? Files.text(at: "\(sandbox.home)/orders")) ?? "" }
        seat.attend()
        try waitUntil("it wants a turn") {
            seat.activity.map { $0.phase != .busy } == true && orders().contains("begin")
        }
        seat.showPlaceInLine(3)
        #expect(try markup(of: seat).contains("number 3 in line") && !orders().contains("\"go\""))
        seat.grantTurn()
        try waitUntil("it is told to go") { orders().contains("\"go\"") }
        #expect(try !markup(of: seat).contains("in line"))
    }

    @Test func aReadyFromBeforeTheLatestLineDoesNotEndIt() throws {
        let ready = jsonLine(Report.ready(linesRead: 0, language: "en", progress: LearnerProgress(), failedStep: nil))
        let seat = try seat(reporting: [
            jsonLine(Report.wantsTurn), ready, ready, jsonLine(Report.patches([.set(.step, "last")])),
        ])
        defer { seat.close() }
        try seat.enter(.line(":run"))
        try waitUntil("all were received") { try markup(of: seat).contains("last") }
        #expect(try !markup(of: seat).contains("ready"))
    }

    @Test func aWorkerIsEndedOnlyWhileItsLearnerIsAway() throws {
        let seat = try seat(reporting: [])
        defer { seat.close() }
        seat.attend()
        try waitUntil("it has started") { seat.activity != nil }
        seat.endWorker(ifAwayFor: ServerLimits.absenceSeconds)
        #expect(seat.activity != nil)
        seat.endWorker(ifAwayFor: 0)
        #expect(seat.activity == nil)
        try waitUntil("a page that asks gets another") { try !markup(of: seat).isEmpty && seat.activity != nil }
    }

    @Test func aPersonWhoAsksTooFastIsRefused() throws {
        let seat = try seat(reporting: [])
        let answers = (0..<100_000).lazy.map { _ in seat.admitsRequest() }
        #expect(try #require(answers.firstIndex(of: false)) >= 300)
    }

    @Test func progressThatCouldNotBeWrittenIsWrittenWithTheNextReport() throws {
        let (course, folder) = (try Course(folder: .builtIn), "\(sandbox.home)/learner")
        let record = try LearnerRecord(name: "Ada", in: folder, course: course)
        var progress = LearnerProgress()
        progress.current = course.key(course.positions[1])
        Files.remove(folder)
        try Files.write("in the way", to: folder)
        #expect(throws: Failure.self) { try record.update(with: progress, language: .english, failedStep: nil) }
        Files.remove(folder)
        try record.update(with: progress, language: .english, failedStep: nil)
        #expect(try LearnerRecord(contentsOf: folder, course: course).progress.current == progress.current)
    }

    @Test func onlySoManyLinesMayWaitAndAWorkerThatWillNotStopIsEnded() throws {
        let seat = try seat(reporting: [])
        defer { seat.close() }
        for _ in 1...8 { try seat.enter(.line(":run")) }
        #expect(thrown(Refusal.self) { try seat.enter(.line(":run")) } == .stillBusy)
        seat.stop(patience: 0)
        try waitUntil("it is ended") { try markup(of: seat).contains("did not stop when it was told to") }
    }

    @Test func anActionThatLeavesTheStepStopsWhatIsRunning() throws {
        let seat = try seat(reporting: [])
        defer { seat.close() }
        seat.attend()
        func orders() -> String { (try? Files.text(at: "\(sandbox.home)/orders")) ?? "" }
        try waitUntil("it has begun") { orders().contains("begin") }
        try seat.enter(.action(.hint))
        seat.send(.finishScrolling)
        try seat.enter(.action(.back))
        try waitUntil("it is told to stop") { orders().contains("stop") }
        #expect(orders().split(separator: "\n").dropFirst() == [#"{"finishScrolling":{}}"#, #"{"stop":{}}"#])
    }

    @Test func aClosedSeatStartsNoWorker() {
        var phase = WorkerPhase.idle
        let made = [WorkerPhase.Move.askForTurn(at: 0), .close, .end, .start].map { phase.make($0) }
        #expect(made == [false, true, false, false] && phase == .closed)
    }
}

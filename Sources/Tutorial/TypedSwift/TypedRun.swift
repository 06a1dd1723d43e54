import Diagnosis
import Messages
import Platform
import Runner
import SwiftSource
import Trace

/// One life of a typed program, from its first input until it ends.
final class TypedRun {
    /// Keeps the events, and passes them on.
    private final class Log: RunObserver {
        let send: (Update) -> Void
        var events: [Event] = []
        /// The findings that were sent while the program lived.
        var findings: [Finding] = []
        var isQuiet = false

        init(send: @escaping (Update) -> Void) { self.send = send }

        func receive(_ event: Event) {
            events.append(event)
            if let finding = event.finding, isQuiet || hasSent(finding) { return }
            // A script must hear of the end, even where a person need not.
            if isQuiet, case .end = event.kind { return send(.typedDropped(event)) }
            send(.typed(event))
        }

        func tick(elapsed: Double) { send(.typedTick(elapsed: elapsed)) }

        func hasSent(_ finding: Finding) -> Bool {
            findings.contains { $0.code == finding.code && $0.op == finding.op }
        }
    }

    /// The most seconds for which the prompt waits for an input's immediate effects. A script can afford more.
    private static let settling = (attended: 0.2, unattended: 1.0)

    let live: LiveProgram
    /// Where each input was compiled, by its index among the sources.
    private(set) var folders: [Int: String] = [:]
    private(set) var totalPause: Double = 0
    private let log: Log
    private let settlingTime: Double
    /// How many events there were when the last input was sent and when it had run, and the time of the latter.
    private var lastInput = (sent: 0, done: 0, time: 0.0)
    /// How many there were when findings were last looked for.
    private var examinedCount = 0

    init(_ host: Executable, timeout: Double, labels: UniqueLabels?, on workbench: Workbench) throws {
        var options = RunOptions()
        options.timeout = timeout
        options.fileAccess = workbench.fileAccess
        options.environment["OPLAB_PICTURES"] = workbench.picturesFolder
        log = Log(send: workbench.send)
        settlingTime = workbench.isAttended ? Self.settling.attended : Self.settling.unattended
        live = try LiveProgram(host, options: options, labels: labels, observer: log)
    }

    var isAlive: Bool { live.verdict == nil }

    /// While the program lives, its trace ends at this moment.
    var trace: Trace {
        guard isAlive else { return Trace(log.events) }
        live.skipIdleTime()
        let ledger = live.diagnosis.ledger
        let isOver = live.isIdle && ledger.queuedCount + ledger.runningCount == 0
        let end = Event(.end(Ending(isOver ? .completed : .interrupted)), time: live.time)
        return Trace(log.events + log.findings.map(Event.init) + [end])
    }

    /// Runs an input, and returns once its immediate effects are over. Ctrl-C ends the program.
    func perform(_ input: CompiledInput, from file: SourceFile, at source: Int, notes: [Message]) throws -> TypedOutcome
    {
        var outcome = TypedOutcome()
        outcome.pause = pauseSinceLastInput
        totalPause += outcome.pause
        folders[source] = input.folder
        live.skipIdleTime()
        live.announce(.input(file, operationCode: input.operationCode))
        for note in notes { live.announce(.note(note)) }
        do {
            if input.usesPhotos { try live.servePhotos() }
            let sent = log.events.count
            let results = try live.perform(input.library)
            outcome.shownItems = Set(results.filter { !$0.isThrown }.map(\.item))
            outcome.thrownItem = results.first(where: \.isThrown)?.item
            lastInput = (sent, log.events.count, live.time)
            try live.settle(within: settlingTime)
            live.noteFiles()
            sendNewFindings()
        } catch is Interruption {
            try live.end(atOnce: true)
        }
        return outcome
    }

    func pump() throws {
        try live.pump(waits: false)
        sendNewFindings()
    }

    func endQuietly() throws {
        log.isQuiet = true
        try live.end(atOnce: true)
    }

    /// For how long the program went on working after the last input. A file has to wait as long, to do the same.
    private var pauseSinceLastInput: Double {
        let ranElsewhere = log.events[lastInput.sent...].contains { $0.thread ?? Event.mainThread != Event.mainThread }
        guard !folders.isEmpty, ranElsewhere || log.events.count > lastInput.done else { return 0 }
        let shortest = 0.001
        return max((log.events.last?.time ?? 0) - lastInput.time, shortest)
    }

    /// Sends the faults that no later input could put right. They are what is found in a run that was cut short.
    private func sendNewFindings() {
        guard isAlive, live.isIdle, examinedCount < log.events.count else { return }
        examinedCount = log.events.count
        for finding in live.diagnosis.findings(ending: Ending(.interrupted)) where !log.hasSent(finding) {
            log.findings.append(finding)
            log.send(.typed(Event(finding)))
        }
        log.tick(elapsed: 0)
    }
}

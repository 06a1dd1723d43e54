import Course
import Dispatch
import Glibc
import Messages
import Platform
import Processes
import Web

/// One person's place at the server: their worker, the lines that wait for it, and what their page shows.
final class Seat: Sendable {
    /// Where a line stands with the processors.
    enum Turn: Equatable {
        case none
        case wanted(since: Double)
        case running(since: Double)
    }

    /// What the supervisor of a room needs to know.
    struct Activity {
        let process: pid_t
        /// The worker and its sandbox, as opposed to what the worker has started.
        let ownProcesses: Set<pid_t>
        /// Changes with each line.
        let lineCount: Int
        let turn: Turn
    }

    private struct State {
        var language: Language
        var worker: Worker?
        var ownProcesses: Set<pid_t> = []
        /// The worker is starting, or has a line.
        var isBusy = false
        var turn = Turn.none
        var placeInLine = 0
        var waitingLines: [String] = []
        var lineCount = 0
        /// How many lines this worker has been sent.
        var linesSent = 0
        /// The steps whose files have changed since a worker in a room was given them.
        var unsentFiles: Set<String> = []
        /// The key of the step that the instructor invites them to.
        var invitation: String?
        /// Why the server ended the worker.
        var endReason: Message?
        var isClosed = false
        var presence = Presence()
        var requests = TokenBucket(ServerLimits.requestsOfOnePerson)
    }

    private static let mostWaitingLines = 8

    let files: LearnerFiles
    /// Nil for someone at their own machine, whose worker keeps the progress itself.
    let record: LearnerRecord?
    private let launch: WorkerLaunch
    private let screenLimit: Int
    private let screen = Monitor(Screen())
    /// It is taken before `screen`, never after.
    private let state: Monitor<State>
    /// Tells a room's supervisor that a turn is wanted or over. With none, every turn is granted at once.
    private let bell: Monitor<Int>?

    init(launch: WorkerLaunch, language: Language, files: LearnerFiles, record: LearnerRecord?, bell: Monitor<Int>?) {
        self.launch = launch
        self.files = files
        self.record = record
        self.bell = bell
        screenLimit = launch.kind == .room ? ServerLimits.screenBytes : Int.max
        state = Monitor(State(language: language))
    }

    var language: Language { state.current.language }
    var secondsSinceHeard: Double { state.change { $0.presence.secondsAway(at: Clock.now) } }

    // MARK: What a page asks

    /// Counts a request, and says whether it is within the limit.
    func admitsRequest() -> Bool { state.change { $0.requests.take(at: Clock.now) } }

    /// Starts the worker, if there is none.
    func attend() {
        state.change { state in
            state.presence.hear(at: Clock.now)
            startWorkerIfNeeded(&state)
        }
    }

    /// The patches that a page lacks. If there are none it waits for some, for a while or until `isOver`.
    func changes(for pageID: String?, after number: Int, isOver: () -> Bool) throws(Refusal) -> Screen.Changes {
        let openPolls = state.change { state in
            // No page has had anything from this server yet, as after a restart.
            if state.presence.isUnheard { startWorkerIfNeeded(&state) }
            state.presence.beginPoll(at: Clock.now)
            return state.presence.openPolls
        }
        defer { state.change { $0.presence.endPoll(at: Clock.now) } }
        guard openPolls <= ServerLimits.pagesOfOnePerson else { throw .tooManyPages }
        let end = Clock.now + ServerLimits.pollSeconds
        let slice = 0.25
        while true {
            let now = screen.wait(seconds: slice) { $0.hasChanges(for: pageID, after: number) }
            if now.hasChanges(for: pageID, after: number) || Clock.now > end || isOver() {
                return now.changes(for: pageID, after: number)
            }
        }
    }

    /// Hands the worker a line, once it has dealt with those before.
    func enter(_ line: String) throws(Refusal) {
        let isTaken = state.change { state in
            guard state.waitingLines.count < Self.mostWaitingLines else { return false }
            state.waitingLines.append(line)
            state.presence.hear(at: Clock.now)
            show(.set(.trouble))
            startWorkerIfNeeded(&state)
            sendNextLine(&state)
            return true
        }
        guard isTaken else { throw .stillBusy }
    }

    /// Stops what is running, and forgets the lines that wait. A worker that goes on for `patience` seconds is replaced.
    func stop(patience: Double = 5) {
        let (worker, line) = state.change { state in
            state.waitingLines = []
            return (state.worker, state.lineCount)
        }
        worker?.send(.stop)
        DispatchQueue.global().asyncAfter(deadline: .now() + patience) { [self] in
            let now = state.current
            guard now.worker === worker, now.isBusy, now.lineCount == line else { return }
            endWorker(because: Message("The run did not stop when it was told to."))
        }
    }

    func send(_ order: Order) { state.current.worker?.send(order) }

    func noteChange(ofFileAt step: String) { state.change { $0.unsentFiles.insert(step) } }

    /// `patch` is worded in this person's language.
    func invite(toStep key: String, with patch: () -> Patch) {
        state.change { $0.invitation = key }
        show(worded: patch)
    }

    /// For what the server itself has to say, in this person's language.
    func show(worded patch: () -> Patch) { show(Language.$current.withValue(language, operation: patch)) }

    // MARK: What the supervisor asks

    var activity: Activity? {
        let now = state.current
        return now.worker?.processID.map {
            Activity(process: $0, ownProcesses: now.ownProcesses, lineCount: now.lineCount, turn: now.turn)
        }
    }

    func grantTurn() { state.change(grantTurn) }

    func showPlaceInLine(_ place: Int) {
        state.change { state in
            guard case .wanted = state.turn, state.placeInLine != place else { return }
            state.placeInLine = place
            show(Language.$current.withValue(state.language) { .waiting(atPlace: place) })
        }
    }

    /// Kills the worker. The page is told why, and another worker takes over at the same step.
    func endWorker(because reason: Message) {
        let worker = state.change { state in
            state.endReason = state.endReason ?? reason
            return state.worker
        }
        worker?.stop()
    }

    /// Kills the worker of someone who has been away for so long. Another starts when they are back.
    func endWorker(ifAwayFor seconds: Double) {
        let worker = state.change { state -> Worker? in
            guard state.presence.secondsAway(at: Clock.now) >= seconds else { return nil }
            state.presence.forget()
            defer { show(.ready(in: state.language)) }
            return forgetWorker(&state)
        }
        worker?.stop()
    }

    /// For when the server stops.
    func close() {
        state.change { $0.isClosed = true }
        endWorker(ifAwayFor: 0)
    }

    // MARK: The worker

    private func show(_ patch: Patch) { screen.change { $0.apply(patch) } }

    private func startWorkerIfNeeded(_ state: inout State) {
        guard state.worker == nil, !state.isClosed else { return }
        let worker = Worker()
        state.worker = worker
        state.isBusy = true
        state.lineCount += 1
        state.linesSent = 0
        state.unsentFiles = launch.kind == .room ? files.stepsWithFiles : []
        show(.busy)
        let orders = [Order.begin(language: state.language.code, progress: record?.progress)]
        worker.start(
            launch, orders: orders, limit: screenLimit, receive: { [self] in receive($0, from: worker) },
            ended: { [self] in noteEnd(of: worker, failure: $0) })
    }

    private func sendNextLine(_ state: inout State) {
        guard !state.isBusy, let worker = state.worker, !state.waitingLines.isEmpty else { return }
        if launch.kind == .room {
            for step in state.unsentFiles {
                if let text = files.savedText(at: step) { worker.send(.file(step: step, text: text)) }
            }
        }
        if let step = state.invitation { worker.send(.invitation(step: step)) }
        state.unsentFiles = []
        state.isBusy = true
        state.lineCount += 1
        state.linesSent += 1
        show(.busy)
        worker.send(.line(state.waitingLines.removeFirst()))
    }

    private func grantTurn(_ state: inout State) {
        guard case .wanted = state.turn else { return }
        state.turn = .running(since: Clock.now)
        if state.placeInLine != 0 { show(.busy) }
        state.placeInLine = 0
        state.worker?.send(.go)
    }

    private func receive(_ report: Report, from worker: Worker) {
        guard state.current.worker === worker else { return }
        switch report {
        case .patches(let patches):
            let bytes = screen.change { screen in
                for patch in patches { screen.apply(patch) }
                return screen.bytes
            }
            if bytes > screenLimit { endWorker(because: Message("The run showed more than a page can hold.")) }
        case .wantsTurn:
            state.change { state in
                if state.turn == .none { state.turn = .wanted(since: Clock.now) }
                if bell == nil { grantTurn(&state) }
            }
            bell?.change { $0 += 1 }
        case .typed(let text, let earlier, let step):
            worker.send(.typedWasKept((try? files.keepTyped(text, replacing: earlier, at: step)) != nil))
        case .diskIsFull: endWorker(because: Message("Your programs have filled the disk that the room gives you."))
        case .ready(let linesRead, let code, let progress, let failedStep):
            // Stop also gets one from a worker that is between lines, and that may cross with the next line.
            guard state.change({ $0.isBusy && $0.linesSent == linesRead }) else { return }
            let language = Language(locale: code) ?? .english
            do {
                try record?.update(with: progress, language: language, failedStep: failedStep)
            } catch {
                show { .trouble(tr("Your progress is not being saved.") + " " + tr("Tell the instructor.")) }
            }
            state.change { becomeReady(&$0, in: language) }
            bell?.change { $0 += 1 }
        }
    }

    private func becomeReady(_ state: inout State, in language: Language) {
        // None of the learner's code has run before a worker is first ready.
        if state.ownProcesses.isEmpty, let process = state.worker?.processID {
            state.ownProcesses = Set(ProcessUse.tree(from: process).map(\.id))
        }
        state.language = language
        state.isBusy = false
        state.turn = .none
        state.placeInLine = 0
        if state.waitingLines.isEmpty { show(.ready(in: language)) } else { sendNextLine(&state) }
    }

    private func noteEnd(of worker: Worker, failure: Failure?) {
        state.change { state in
            guard state.worker === worker else { return }
            let reason = state.endReason ?? failure?.message ?? Message("What was running your lesson ended.")
            // One that never came to be ready would only end again, so it waits for the learner to ask.
            let restarts = !state.ownProcesses.isEmpty
            _ = forgetWorker(&state)
            let sequel =
                restarts
                ? Message("It has been started again. Your files and your place are kept.")
                : Message("Reload the page to try again.")
            show(Language.$current.withValue(state.language) { .trouble(Message(joining: [reason, sequel]).text) })
            if restarts, !state.isClosed { startWorkerIfNeeded(&state) } else { show(.ready(in: state.language)) }
        }
        bell?.change { $0 += 1 }
    }

    private func forgetWorker(_ state: inout State) -> Worker? {
        state.ownProcesses = []
        state.isBusy = false
        state.turn = .none
        state.placeInLine = 0
        state.waitingLines = []
        state.endReason = nil
        screen.change { screen in
            for area in Area.allCases where !area.isServers && area != .step { screen.apply(.set(area)) }
        }
        return state.worker.take()
    }
}

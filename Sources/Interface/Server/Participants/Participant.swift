import Course
import Dispatch
import Glibc
import Messages
import Platform
import Tutorial
import Web

/// One person who uses the server: their worker, the inputs that wait for it, and what their page shows.
final class Participant: Sendable {
    /// What the supervisor of a room needs to know.
    struct Activity {
        let process: pid_t
        let worker: Worker.Status
        let phase: WorkerPhase
        /// Whether the whole room waits for this person's runs.
        let isSpeaker: Bool
    }

    /// What a talk or a room hears from a participant. No lock is held meanwhile.
    enum News {
        case talk(TalkReport)
        /// The worker has dealt with every input.
        case idle
    }

    private struct State {
        var language: Language
        var phase = WorkerPhase.absent
        var worker: Worker?
        var waitingInputs: [(input: PageInput, hasUnsavedText: Bool)] = []
        /// The steps whose files have changed since a worker in a room was given them.
        var unsentFiles: Set<String> = []
        /// The talk that a new worker is to take up.
        var talk: Cue?
        /// The keys of the steps at which nothing may be run, since the room has yet to vote on their program.
        var lockedSteps: Set<String> = []
        /// The key of a step that this person works on while they follow a talk.
        var heldStep: String?
        var listener: @Sendable (News) -> Void = { _ in }
        var presence = Presence()
    }

    private static let mostWaitingInputs = 8
    /// How long an open page may go without a request for changes, as it does while it reloads.
    private static let secondsBetweenPolls = 2.0
    /// Someone whose pages have not asked for changes for this many seconds is taken to be away.
    private static let awaySeconds = 10.0

    let files: LearnerFiles
    let screen: Screen = Screen()
    /// What a room keeps of this person. It is nil at their own machine, where the worker keeps the progress itself.
    let record: LearnerRecord?
    /// It is nil for all but the learners of a room.
    private let keptRun: KeptRun?
    private let launch: WorkerLaunch
    private let screenLimit: Int
    private let requests = Monitor(TokenBucket(ServerLimits.requestsOfOnePerson))
    /// The participant's changing state. Its lock is taken before that of `screen`, never after.
    private let state: Monitor<State>
    /// Tells a room's supervisor that a turn is wanted or over.
    private let supervisorSignal: Monitor<Int>

    init(
        launch: WorkerLaunch, language: Language, files: LearnerFiles, record: LearnerRecord?,
        supervisorSignal: Monitor<Int> = Monitor(0)
    ) {
        self.launch = launch
        self.files = files
        self.record = record
        self.supervisorSignal = supervisorSignal
        keptRun = launch.kind == .room ? record.map { KeptRun(in: $0.folder) } : nil
        screenLimit = launch.kind.isInRoom ? ServerLimits.screenBytes : Int.max
        state = Monitor(State(language: language))
    }

    var language: Language { state.current.language }
    var secondsSinceHeard: Double { state.change { $0.presence.secondsAway(at: Clock.now) } }

    var isPresent: Bool { secondsSinceHeard < Self.awaySeconds }
    var isWorking: Bool { state.current.phase.isWorking }

    /// The run on this person's own page, or the one that it will have once their worker is ready.
    var lastRun: [Patch] {
        if state.current.worker?.status.hasBeenReady == true { return screen.ownRun }
        return keptRun?.patches(at: record?.progress.current) ?? []
    }

    // MARK: What a page asks

    /// Counts a request, and says whether it is within the limit.
    func admitsRequest() -> Bool { requests.change { $0.take(at: Clock.now) } }

    /// Starts the worker, if there is none.
    func startWorkerIfNeeded() {
        state.change { state in
            state.presence.hear(at: Clock.now)
            startWorkerIfNeeded(&state)
        }
    }

    /// The patches that a page lacks. If there are none it waits for some, for a while or until `isOver`.
    func changes(for pageID: String?, after number: Int, isOver: () -> Bool) throws(Refusal) -> PageContents.Changes {
        let openPolls = state.change { state in
            // No page has had anything from this server yet, as after a restart.
            if state.presence.isUnheard { startWorkerIfNeeded(&state) }
            state.presence.beginPoll(at: Clock.now)
            return state.presence.openPolls
        }
        defer { endPoll() }
        guard openPolls <= ServerLimits.pagesOfOnePerson else { throw .tooManyPages }
        return screen.changes(for: pageID, after: number, isOver: isOver)
    }

    private func endPoll() {
        state.change { $0.presence.endPoll(at: Clock.now) }
        watchForClosedPages()
    }

    /// Tells the worker if no request comes soon. An open page makes the next as soon as the last is over.
    private func watchForClosedPages() {
        DispatchQueue.global().asyncAfter(deadline: .now() + Self.secondsBetweenPolls) { [self] in
            if secondsSinceHeard >= Self.secondsBetweenPolls { send(.pagesClosed) }
        }
    }

    /// Hands the worker an input, once it has dealt with those before.
    func enter(_ input: PageInput, hasUnsavedText: Bool = false) throws(Refusal) {
        if case .action(let action) = input, action.leavesRun, isWorking { stop() }
        let isTaken = state.change { state in
            guard state.waitingInputs.count < Self.mostWaitingInputs else { return false }
            state.presence.hear(at: Clock.now)
            show(.set(.trouble))
            startWorkerIfNeeded(&state)
            state.waitingInputs.append((input, hasUnsavedText))
            sendNextInput(&state)
            return true
        }
        guard isTaken else { throw .stillBusy }
    }

    /// Stops what is running, and forgets the inputs that wait. A worker that goes on for `patience` seconds is
    /// replaced.
    func stop(patience: Double = 5) {
        let (worker, inputsSent) = state.change { state in
            state.waitingInputs = []
            return (state.worker, state.worker?.status.inputsSent)
        }
        guard let worker else { return }
        worker.send(.stop)
        DispatchQueue.global().asyncAfter(deadline: .now() + patience) { [state] in
            guard state.change({ $0.phase.isWorking && worker.status.inputsSent == inputsSent }) else { return }
            worker.stop(because: Message("The run did not stop when it was told to."))
        }
    }

    func send(_ order: Order) { state.current.worker?.send(order) }

    func noteChange(ofFileAt step: String) { state.change { $0.unsentFiles.insert(step) } }

    // MARK: What a talk asks

    func listen(_ listener: @escaping @Sendable (News) -> Void) { state.change { $0.listener = listener } }

    func keepGiving(_ talk: Cue?) { state.change { $0.talk = talk } }

    func lock(steps keys: Set<String>) { state.change { $0.lockedSteps = keys } }

    func hold(atStep key: String?) { state.change { $0.heldStep = key } }

    /// Takes this person to a step, in place of whatever they had asked for. No worker is started for that.
    func lead(toStep key: String) {
        if isWorking { stop() }
        state.change { state in
            guard state.worker != nil else {
                record?.change { $0.progress.current = key }
                return
            }
            state.waitingInputs = [(.action(.open(key)), false)]
            sendNextInput(&state)
        }
    }

    /// Shows what the server itself has to say, in this person's language.
    func say(_ patch: () -> Patch) { show(Language.$current.withValue(language, operation: patch)) }

    /// Writes whatever has changed in the record, and tells this person if that fails.
    func saveRecord() {
        do {
            try record?.save()
        } catch {
            say { .trouble(tr("Your progress is not being saved.") + " " + tr("Tell the instructor.")) }
        }
    }

    // MARK: What the supervisor asks

    var activity: Activity? {
        let now = state.current
        guard let worker = now.worker, let process = worker.processID else { return nil }
        return Activity(process: process, worker: worker.status, phase: now.phase, isSpeaker: launch.kind == .projector)
    }

    func grantTurn() {
        state.change { state in
            guard state.phase.make(.beginTurn(at: Clock.now)) else { return }
            show(.busy)
            state.worker?.send(.go)
        }
    }

    func showPlaceInLine(_ place: Int) {
        state.change { state in
            guard state.phase.make(.takePlace(place)), case .waitingForTurn(let request, _) = state.phase else {
                return
            }
            show(Language.$current.withValue(state.language) { .waiting(for: request.purpose, atPlace: place) })
        }
    }

    /// Kills the worker. The page is told why, and another worker takes over at the same step.
    func endWorker(because reason: Message) { state.current.worker?.stop(because: reason) }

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

    /// Ends the worker for good, for when the server stops.
    func close() {
        state.change { $0.phase.make(.close) }
        endWorker(ifAwayFor: 0)
    }

    // MARK: The worker

    private func show(_ patch: Patch) { screen.say(patch) }

    private func startWorkerIfNeeded(_ state: inout State) {
        guard state.phase.make(.start) else { return }
        let worker = Worker()
        state.worker = worker
        state.unsentFiles = launch.kind.isInRoom ? files.stepsWithFiles : []
        show(.busy)
        let orders = [Order.begin(language: state.language.code, progress: record?.progress, talk: state.talk)]
        worker.start(
            launch, orders: orders, limit: screenLimit, receive: { [self] in receive($0, from: worker) },
            ended: { [self] in noteEnd(of: worker, because: $0) })
    }

    private func sendNextInput(_ state: inout State) {
        guard let worker = state.worker, state.phase == .idle else { return }
        refuseInputsAtLockedStep(&state)
        guard !state.waitingInputs.isEmpty else { return show(.ready(in: state.language)) }
        state.phase.make(.sendInput)
        let (input, hasUnsavedText) = state.waitingInputs.removeFirst()
        let isHeld = state.heldStep != nil && state.heldStep == record?.progress.current
        var context = InputContext(hasUnsavedText: hasUnsavedText, waitsForTalk: isHeld, progress: record?.progress)
        for step in state.unsentFiles where launch.kind.isInRoom {
            context.changedFiles[step] = files.savedText(at: step)
        }
        state.unsentFiles = []
        show(.busy)
        worker.send(.input(input, context))
    }

    /// Drops the next inputs that could run a locked step. That is all but the buttons which lead away from it,
    /// other than to the next step, which may explain the run.
    private func refuseInputsAtLockedStep(_ state: inout State) {
        guard state.lockedSteps.contains(record?.progress.current ?? "") else { return }
        while let (input, _) = state.waitingInputs.first {
            switch input {
            case .action(.skipStep): break
            case .action(let action) where action.leavesRun: return
            default: break
            }
            state.waitingInputs.removeFirst()
            let reason = Message("The room votes on this step before anyone runs it. Press Follow to take part.")
            show(Language.$current.withValue(state.language) { .trouble(reason.text) })
        }
    }

    private func receive(_ report: Report, from worker: Worker) {
        guard state.current.worker === worker else { return }
        switch report {
        case .patches(let patches):
            if screen.draw(patches) > screenLimit {
                endWorker(because: Message("The run showed more than a page can hold."))
            }
            // Typed Swift and free play go on between inputs.
            if !isWorking { keepRun(of: worker) }
        case .talk(let report): state.current.listener(.talk(report))
        case .wantsTurn(let purpose):
            // If this run is cut short, the one before must not be taken for it.
            keptRun?.forget()
            state.change { $0.phase.make(.askForTurn(purpose, at: Clock.now)) }
            supervisorSignal.change { $0 += 1 }
        case .typed(let text, let earlier, let step):
            worker.send(.typedWasKept((try? files.keepTyped(text, replacing: earlier, at: step)) != nil))
        case .diskIsFull: endWorker(because: Message("Your programs have filled the disk that the room gives you."))
        case .ready(let linesRead, let code, let progress, let failedStep):
            // Stop also gets one from a worker that is between lines, and that may cross with the next line.
            guard state.change({ $0.phase.isWorking && worker.status.inputsSent == linesRead }) else { return }
            let language = Language(locale: code) ?? .english
            record?.take(progress, language: language, failedStep: failedStep)
            saveRecord()
            if !worker.status.hasBeenReady { restoreRun(in: language) }
            keepRun(of: worker)
            worker.noteReady()
            state.change { state in
                guard state.worker === worker, state.phase.make(.becomeIdle) else { return }
                state.language = language
                sendNextInput(&state)
            }
            if !isWorking { state.current.listener(.idle) }
            watchForClosedPages()
            supervisorSignal.change { $0 += 1 }
        }
    }

    private func restoreRun(in language: Language) {
        let run = lastRun
        guard !run.isEmpty else { return }
        screen.draw(run + [Language.$current.withValue(language) { .restoredRunNotice }])
    }

    private func keepRun(of worker: Worker) {
        // The screen is cleared when a worker is forgotten, which may happen at any moment.
        guard let keptRun, let run = state.change({ $0.worker === worker ? screen.ownRun : nil }) else { return }
        keptRun.keep(run, at: record?.progress.current)
    }

    private func noteEnd(of worker: Worker, because reason: Message?) {
        state.change { state in
            guard state.worker === worker else { return }
            // One that never came to be ready would only end again, so it waits for the learner to ask.
            let restarts = worker.status.hasBeenReady
            _ = forgetWorker(&state)
            let sentences = [
                reason ?? Message("What was running your lesson ended."),
                restarts
                    ? Message("It has been started again. Your files and your place are kept.")
                    : Message("Reload the page to try again."),
            ]
            show(Language.$current.withValue(state.language) { .trouble(Message(joining: sentences).text) })
            if restarts { startWorkerIfNeeded(&state) } else { show(.ready(in: state.language)) }
        }
        supervisorSignal.change { $0 += 1 }
    }

    private func forgetWorker(_ state: inout State) -> Worker? {
        state.phase.make(.end)
        // A follower who was being led to a step must not be left behind at the last one.
        if let key = state.heldStep { record?.change { $0.progress.current = key } }
        state.waitingInputs = []
        screen.draw(Area.allCases.filter { !$0.isServers && $0 != .step }.map { .set($0) })
        return state.worker.take()
    }
}

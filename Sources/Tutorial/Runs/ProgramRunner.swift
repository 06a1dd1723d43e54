import Analysis
import Building
import Course
import Dispatch
import Messages
import Platform
import Runner
import Trace

/// Builds and runs programs for one front end, reports on them as updates, and remembers the last runs.
package final class ProgramRunner: SearchDelegate {
    /// Hands an update to the front end.
    package let send: (Update) -> Void
    /// Lets the learner play a game of scheduling, and returns when they leave it.
    package var player: (SchedulerGame) throws -> Void = { _ in }
    /// Whether a person is there, to scroll a list and to wait for the next example.
    package var isAttended: Bool = false
    /// Whether the front end has buttons, so that advice should name those and not commands.
    package var hasButtons: Bool = false
    /// The room that the learner is in, if any. Its machine is shared, its examples are compiled, and no file lasts there.
    package var room: (any RoomServices)?
    /// The last two runs that were recorded.
    package private(set) var traces: [Trace] = []
    /// The last run that was recorded, until the learner moves on to another step.
    package private(set) var currentTrace: Trace?
    /// The last run that was recorded, kept for `explain` into later steps, which may talk about its finding.
    package private(set) var explainedTrace: Trace?
    /// Whether Swift has been typed since the last recorded run, and so is what the views take when given no name.
    package internal(set) var isTypedSwiftLatest: Bool = false
    /// The key of an exercise whose grading has begun and not passed. Whoever counts those sets it back to nil.
    package var failedExercise: String?
    package let builder: Builder
    /// The runs that the steps of one lesson have made, by step id.
    private var stepRuns: (lesson: String, traces: [String: Trace]) = ("", [:])
    private let picturesFolder: String?
    private let compilerQueue = DispatchQueue(label: "compile ahead", qos: .utility)

    package init(builder: Builder = Builder(), picturesFolder: String? = nil, send: @escaping (Update) -> Void) {
        self.builder = builder
        self.picturesFolder = picturesFolder
        self.send = send
    }

    /// A runner on the same machine and front end, with runs of its own, whose lists scroll by themselves.
    package func unattended(sending send: @escaping (Update) -> Void) -> ProgramRunner {
        let runner = ProgramRunner(builder: builder, send: send)
        (runner.player, runner.hasButtons, runner.room) = (player, hasButtons, room)
        return runner
    }

    package func say(_ update: MessageUpdate) { send(.message(update)) }

    package func report(_ update: SearchUpdate) { send(.search(update)) }

    package func showRun() -> any RunObserver {
        send(.run(.style(.withoutVerdict)))
        return observer()
    }

    /// Compiles and runs, and sends each event as it comes. Nothing is kept, so a run of any length fits in memory.
    package func watch(_ launch: Launch) throws -> Verdict { try run(launch, observer: observer()) }

    /// Compiles and runs, sends each event as it comes, and keeps the trace for the views.
    package func record(_ launch: Launch) throws -> Trace {
        let recorder = Recorder(passingTo: observer())
        _ = try run(launch, observer: recorder)
        keep(recorder.trace)
        return recorder.trace
    }

    /// Compiles and runs, and sends no events.
    package func traceQuietly(_ launch: Launch) throws -> Trace {
        if let trace = try rejection(of: launch) { return trace }
        let executable = try build(launch.program, sanitize: launch.sanitize)
        return try working(tr("Running \(launch.program.title)...")) {
            try executable.trace(launch.options, under: launch.options.schedule)
        }
    }

    /// Sends a trace's events again: so many times as fast as they first came, or with no `speed` all at once.
    package func replay(_ trace: Trace, speed: Double?) throws {
        // Events that come closer together than this are shown as one batch.
        let shortestPause = 0.005
        send(.run(.style(.usual)))
        var clock = 0.0
        for event in trace.events {
            if let speed, let time = event.time, (time - clock) / speed > shortestPause {
                send(.run(.tick(elapsed: clock)))
                try Cancellation.sleep((time - clock) / speed)
                clock = time
            }
            send(.run(.event(event)))
        }
        send(.run(.tick(elapsed: clock)))
    }

    /// Compiles the next two examples while the learner reads. A failure shows when one of them is run.
    package func compileAhead(_ course: Course, at positions: [Course.Position]) {
        guard isAttended, room == nil else { return }
        let coming = positions.lazy.compactMap { position in
            course[position].example.flatMap { try? Launch($0, of: course.lessons[position.lesson]) }
        }
        for launch in coming.prefix(2) {
            compilerQueue.async { [builder] in _ = try? builder.build(launch.program, sanitize: launch.sanitize) }
        }
    }

    /// Compiles every example and the program of free play, and gives their number.
    package func compileEverything(in course: Course) throws -> Int {
        var jobs = [Launch(FreePlay.program), Launch(Doctor.trialProgram).applying(RunSettings(sanitize: true))]
        for lesson in course.lessons {
            let examples = try lesson.allExamples.map { try Launch($0, of: lesson) }
            for launch in try examples + lesson.plannedRuns().map(\.launch) {
                let isKnown = jobs.contains { $0.program == launch.program && $0.sanitize == launch.sanitize }
                if !isKnown { jobs.append(launch) }
            }
        }
        defer { say(.activity(nil)) }
        let batchSize = 8
        for start in stride(from: 0, to: jobs.count, by: batchSize) {
            say(.activity(tr("Compiling \(start + 1) of \(jobs.count)...")))
            _ = try parallelMap(Array(jobs[start...].prefix(batchSize))) { [builder] launch in
                if try launch.rejection(by: builder) == nil {
                    _ = try builder.build(launch.program, sanitize: launch.sanitize)
                }
            }
        }
        return jobs.count
    }

    /// Compiles the probe and the libraries, and with them the modules that any program imports.
    package func compileSupport() throws {
        let text = "import AsyncOperations\nimport LabPhotos\nimport os\nimport Synchronization\nprint(1)\n"
        _ = try build(Program(SourceFile(name: "support.swift", text: text)), sanitize: true)
    }

    /// The runs of a lesson's examples and experiments.
    package func runs(of lesson: Lesson) throws -> LessonRuns {
        say(.activity(tr("Running \(lesson.id)..."), isMilestone: true))
        defer { say(.activity(nil)) }
        let planned = try lesson.plannedRuns()
        let traces = try parallelMap(planned, width: 4) { [builder] in try $0.launch.trace(with: builder) }
        var runs = LessonRuns()
        for (run, trace) in zip(planned, traces) { runs.add(trace, of: run) }
        return runs
    }

    /// Remembers a step's run, for later steps that show it again.
    package func note(_ trace: Trace, asRunOf step: Step, in lesson: Lesson) {
        if stepRuns.lesson != lesson.id { stepRuns = (lesson.id, [:]) }
        stepRuns.traces[step.id] = trace
    }

    /// The blocks with the runs in their evidence. One that has not been seen is made now, and left out if that fails.
    package func showing(_ blocks: [Block], own: Trace?, in lesson: Lesson) -> [Block] {
        blocks.showing(own) { id in
            if stepRuns.lesson == lesson.id, let trace = stepRuns.traces[id] { return trace }
            guard let step = lesson.steps.first(where: { $0.id == id }), let example = step.example,
                let trace = try? traceQuietly(Launch(example, of: lesson))
            else { return nil }
            note(trace, asRunOf: step, in: lesson)
            return trace
        }
    }

    package func keep(_ trace: Trace) {
        traces = traces.suffix(1) + [trace]
        currentTrace = trace
        explainedTrace = trace
        isTypedSwiftLatest = false
    }

    /// Forgets the last run, for when a new attempt takes its place, even one that comes to no run.
    func forgetLastRun() {
        forgetCurrentRun()
        explainedTrace = nil
    }

    func forgetCurrentRun() {
        currentTrace = nil
        isTypedSwiftLatest = false
    }

    package func build(_ program: Program, sanitize: Bool = false) throws -> Executable {
        try building(program.title) { try builder.build(program, sanitize: sanitize, announce: $0) }
    }

    /// Says what is being built for as long as `build` runs.
    func building<Built>(_ title: String, _ build: (_ announce: @escaping (Builder.Product) -> Void) throws -> Built)
        throws
        -> Built
    {
        try room?.awaitTurn(for: .firstResult)
        let compiling = MessageUpdate.activity(tr("Compiling \(title)..."))
        say(compiling)
        defer { say(.activity(nil)) }
        return try build { [self] product in
            switch product {
            case .program: say(compiling)
            case .probe:
                say(.activity(tr("Building \(tr("oplab's probe")), which happens only once..."), isMilestone: true))
            case .library(let name):
                say(.activity(tr("Building \(name), which happens only once..."), isMilestone: true))
            }
        }
    }

    /// The file access of the runs that the learner asks for. Files on a machine that is not theirs are not kept.
    var fileAccess: RunOptions.FileAccess { room == nil ? .keepingHome : .discardingHome }

    /// The options for a run that the learner watches.
    func options(from base: RunOptions) -> RunOptions {
        var options = base
        options.fileAccess = fileAccess
        options.environment["OPLAB_PICTURES"] = room == nil ? picturesFolder : nil
        return options
    }

    /// Says where a run's files are, for a run whose events are not shown.
    func noteFiles(of trace: Trace) {
        if let home = trace.ending.home { say(.note(.filesKept(in: home), .plain)) }
    }

    /// Passes a run on to the front end.
    func observer(of source: RunSource = .command) -> some RunObserver { Forwarder(source: source, send: send) }

    private func rejection(of launch: Launch) throws -> Trace? {
        guard launch.isAboutCompiler else { return nil }
        return try building(launch.program.title) { _ in try launch.rejection(by: builder) }
    }

    private func run(_ launch: Launch, observer: any RunObserver) throws -> Verdict {
        if let trace = try rejection(of: launch) {
            send(.run(.style(.usual)))
            trace.events.forEach(observer.receive)
            observer.tick(elapsed: 0)
            return trace.verdict
        }
        let executable = try build(launch.program, sanitize: launch.sanitize)
        var options = options(from: launch.options)
        let scroller = launch.takesKeys && isAttended ? try ListScroller() : nil
        if scroller != nil {
            options.timeout = .infinity
            options.environment["OPLAB_KEYS"] = "1"
        }
        // Under a schedule, waiting takes no real time.
        let countdown = options.schedule == nil ? options.timeout : .infinity
        send(.run(.style(RunStyle(shownKeys: launch.shownKeys, timeout: countdown, scroller: scroller))))
        let run = try Run(executable, options: options, input: scroller?.programInput, observer: observer)
        if let scroller {
            while !scroller.isFinished, !Cancellation.isRequested {
                if let verdict = try run.advance() { return verdict }
            }
            run.limit(toAnother: RunOptions.defaultTimeout)
        }
        return try run.finish()
    }
}

/// Passes a run's events on as updates.
private struct Forwarder: RunObserver {
    let source: RunSource
    let send: (Update) -> Void

    func receive(_ event: Event) { send(.run(.event(event), of: source)) }

    func tick(elapsed: Double) { send(.run(.tick(elapsed: elapsed), of: source)) }
}

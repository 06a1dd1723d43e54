import Building
import Diagnosis
import Messages
import PhotoServer
import Platform
import ProbeWire
import Processes
import SwiftSource
import Trace
import Watching

/// One execution of a program in a child process, from `begin` to `end`.
package final class Run {
    /// The lengths of time that watching a run depends on, in seconds.
    private enum Interval {
        /// The sleep between two looks at the child.
        static let poll = 0.001
        /// The sleep grows to this share of the time for which the child has been quiet.
        static let shareOfQuietTime = 0.125
        /// The longest sleep, and so the longest that an event waits to be shown. It is less than a screen's frame.
        static let longestPoll = 0.012
        /// The shortest sleep while a scheduled thread makes its move, which mostly takes no longer.
        static let movePoll = 0.00003
        static let memoryCheck = 0.02
        /// The time past which an observer is taken to have been blocked by whoever reads its output.
        static let stall = 0.2
    }

    package let diagnosis: Diagnosis = Diagnosis()
    /// What decides the order of the threads, in a run that has a schedule.
    private(set) var scheduler: Scheduler?
    let executable: Executable
    private var options: RunOptions
    let observer: any RunObserver
    let files: RunFiles
    private(set) var reader: RecordReader!
    private(set) var child: ChildProcess!
    private(set) var watchdog: Watchdog!
    private var pipes: [(stream: Channel, reader: Descriptor)] = []
    var sanitizerLog: SanitizerLog?
    var server: PhotoServer?
    private let pausedAtStart = Clock.paused
    /// Time that is not the program's own: spent waiting for whoever reads the output, or for a processor.
    private var timeStalled = 0.0
    private var timeoutCount = TimeoutCount()
    private var eventCount = 0
    private var lastEventTime = Clock.now
    private var contention = CPUContention()
    private var nextMemoryCheck = 0.0

    /// Starts the program. `input` becomes its standard input, which is otherwise empty.
    ///
    /// With `takesInputs` it is a `LiveProgram`, and the labels of its operations go on from those of `predecessor`.
    package init(
        _ executable: Executable, options: RunOptions, input: Int32? = nil, takesInputs: Bool = false,
        following predecessor: Run? = nil, observer: any RunObserver
    ) throws {
        self.executable = executable
        self.options = options
        self.observer = observer
        files = try RunFiles(options.fileAccess, resources: executable.program.playgroundResources)
        let labels = predecessor?.reader.uniqueLabels.continued ?? UniqueLabels()
        reader = try RecordReader(labels: labels) { [unowned self] in emit($0) }
        if takesInputs { reader.input = .awaited }
        if executable.isSanitized { sanitizerLog = try SanitizerLog(in: files.scratch.path) }
        if executable.usesPhotos { self.options.environment.merge(try startPhotoServer()) { $1 } }
        let program = executable.program
        var beginning = Beginning(
            title: program.title, timeout: options.timeout.isFinite ? options.timeout : nil, sources: program.sources,
            spans: executable.spans)
        beginning.isStepped = options.asksForMoves || options.schedule?.moves.isEmpty == false
        scheduler = options.schedule.map {
            Scheduler($0, options: options, reader: reader, rules: executable.stopRules, beginning: beginning)
        }
        let output = try Descriptor.pipe()
        let errors = try Descriptor.pipe()
        pipes = [(.stdout, output.reader), (.stderr, errors.reader)]
        child = try ChildProcess(
            [executable.host], environment: environment, folder: files.currentFolder,
            descriptors: [input, output.writer.raw, errors.writer.raw, reader.descriptor.raw])
        watchdog = Watchdog(child: child.id, reader: reader, runState: runState, executable: executable)
        emit(Event(.begin(beginning)))
        for note in executable.notes { emit(Event(.note(note))) }
        executable.warnings.forEach(emit)
        if executable.isSanitized, let note = SanitizerLog.note { emit(Event(.note(note))) }
    }

    // The child must be gone before its folders are removed.
    deinit { child?.stop() }

    package var runState: RunState { diagnosis.runState }

    private var environment: [String: String] {
        var variables = options.environment.merging(files.environment) { $1 }.merging(executable.environment) { $1 }
        // A set or a dictionary would otherwise have another order in each replay.
        if scheduler != nil, options.variation == 0 { variables["SWIFT_DETERMINISTIC_HASHING"] = "1" }
        return variables.merging(sanitizerLog?.environment ?? [:]) { $1 }
    }

    /// Starts the photo server, and returns the environment variables that lead to it, or none if it is running
    /// already.
    func startPhotoServer() throws -> [String: String] {
        guard server == nil else { return [:] }
        let server = try PhotoServer()
        self.server = server
        // A workshop's proxy could not reach this machine's loopback.
        return ["OPLAB_PHOTO_SERVER": server.address, "no_proxy": "127.0.0.1"]
    }

    /// Seconds since the program's first line, on the clock that its events use.
    package var time: Double {
        let start = wire_start_time(reader.wire)
        return start == 0 ? 0 : scheduler?.clock.now ?? Clock.now - Double(start) / 1e9
    }

    /// The seconds that the program has had to itself.
    private var ownTime: Double { time - (scheduler?.clock.timeStood ?? Clock.paused - pausedAtStart + timeStalled) }

    /// The seconds that count against the timeout.
    var elapsed: Double { reader.input == .awaited ? 0 : timeoutCount.elapsed(at: ownTime) }

    func emit(_ event: Event) {
        var event = event
        scheduler?.record(&event)
        eventCount += 1
        timeoutCount.record(event, in: runState)
        diagnosis.record(event)
        observer.receive(event)
    }

    /// Says where the program's files are, once it has written any to its home.
    func noteFiles() { if let home = files.keepHomeIfUsed() { emit(Event(.note(.filesKept(in: home)))) } }

    /// Sends a live program its next input, or an empty one for the end. The timeout begins again.
    func send(_ input: String) {
        reader.input = input.isEmpty ? nil : .running
        timeoutCount.beginAgain(at: ownTime)
        contention = CPUContention(startingFrom: ProcessUse(child.id))
        watchdog.startOver()
        lastEventTime = Clock.now
        wire_send_input(reader.wire, input)
    }

    /// Sets the program's clock to the time of its last event.
    func rewindClock() {
        guard time > 0 else { return }
        wire_turn_clock_back(reader.wire, max(Int64(time * 1e9) - reader.latestTime - 1, 0))
    }

    /// Whether whatever was due at once has run, up to its next wait, and every event has been passed on.
    var isSettled: Bool {
        !reader.works.entries.values.contains { $0.runner == nil && $0.due ?? 0 <= time }
            && KernelThread.all(of: child.id).allSatisfy { $0.wait != nil } && reader.isDrained
    }

    /// Gives a run that had no timeout one from now.
    package func limit(toAnother seconds: Double) { options.timeout = elapsed + seconds }

    /// Watches until the run is over.
    package func finish() throws -> Verdict {
        while true {
            if Cancellation.isRequested { return interrupt() }
            if let verdict = try advance() { return verdict }
        }
    }

    /// Passes on what has happened, waits a moment if nothing has, and gives the verdict once there is one.
    package func advance(waits: Bool = true) throws -> Verdict? {
        let exit = child.poll()
        if options.countsFromProgress { timeoutCount.beginAgainAfterProgress(at: ownTime, timeout: options.timeout) }
        let before = elapsed
        let sawEvents = read()
        if let limit = passedLimit() {
            var ending = Ending(.overLimit)
            ending.limit = limit
            return conclude(ending)
        }
        observer.tick(elapsed: elapsed)
        if elapsed - before > Interval.stall { timeStalled += elapsed - before }
        if let exit { return sawEvents ? nil : try conclude(after: exit) }
        if let scheduler, time > 0 { return advance(scheduler, waits: waits) }
        let isDrained = reader.isDrained
        if reader.input != .awaited, let verdict = judge(isDrained: isDrained, sawEvents: sawEvents) { return verdict }
        if sawEvents { lastEventTime = Clock.now }
        let grownPause = (Clock.now - lastEventTime) * Interval.shareOfQuietTime
        let pause = min(max(grownPause, Interval.poll), Interval.longestPoll)
        if isDrained, waits { Descriptor.wait(for: pipes.map(\.reader.raw), seconds: pause) }
        return nil
    }

    /// Has the scheduler do what is due, and gives the verdict once there is one.
    private func advance(_ scheduler: Scheduler, waits: Bool) -> Verdict? {
        let timeLeft = options.timeout - elapsed
        guard timeLeft >= 0 || scheduler.turn != nil else {
            scheduler.runFreely()
            return child.poll() == nil ? stop(.hung) : nil
        }
        var judgement = Watchdog.Judgement.running
        let hasMoved = scheduler.advance(child.id, timeLeft: timeLeft) { snapshot in
            judgement = watchdog.judge(stillChild: snapshot, at: time, timeLeft: timeLeft)
            return judgement != .running
        } note: {
            emit($0)
        }
        if judgement != .running, child.poll() == nil { return judgement == .stuck ? stop(.hung) : complete() }
        if hasMoved { lastEventTime = Clock.now }
        let pause = min(max((Clock.now - lastEventTime) / 4, Interval.movePoll), Interval.poll)
        if waits, reader.isDrained, scheduler.turn == nil { Descriptor.wait(for: [], seconds: pause) }
        return nil
    }

    /// Ends a run that has come to its end, or else has its exit handlers run first.
    private func complete() -> Verdict? {
        guard reader.hasExitHandlers else { return stop(.completed) }
        reader.requestExitHandlers()
        return nil
    }

    private func judge(isDrained: Bool, sawEvents: Bool) -> Verdict? {
        if isDrained, time > 0 { watchdog.look(at: time, timeLeft: options.timeout - elapsed, sawEvents: sawEvents) }
        if isDrained, watchdog.judgement == .completed, let verdict = complete() { return verdict }
        if isDrained, watchdog.judgement == .stuck, !options.countsDown { return stop(.hung) }
        if elapsed > options.timeout, watchdog.judgement != .stuck, let use = ProcessUse(child.id) {
            timeStalled += contention.takeLostTime(
                computed: use.processorSeconds, keptWaiting: use.secondsKeptWaiting, timeout: options.timeout)
        }
        // A child that has exited is judged by that, once its last events have been read.
        return elapsed > options.timeout && child.poll() == nil ? stop(.hung) : nil
    }

    /// Reads the child's new records and output, and returns whether there were any.
    func read() -> Bool {
        let sawRecords = reader.readBatch() > 0
        return readPipes() || sawRecords
    }

    func readPipes() -> Bool {
        var sawEvents = false
        for (stream, pipe) in pipes {
            guard let bytes = pipe.readAvailable() else {
                pipe.close()
                continue
            }
            guard !bytes.isEmpty else { continue }
            reader.output.add(bytes, to: stream, like: Event(.output("", stream), time: time))
            sawEvents = true
        }
        return sawEvents
    }

    private func passedLimit() -> Message? {
        if reader.output.lineCount > Limits.outputLines { return Message("\(Limits.outputLines) lines of output") }
        if reader.output.byteCount > Limits.outputBytes { return Message("\(Limits.outputBytes >> 20) MB of output") }
        if eventCount > Limits.events { return Message("\(Limits.events) events") }
        guard time > 0, Clock.now > nextMemoryCheck else { return nil }
        nextMemoryCheck = Clock.now + Interval.memoryCheck
        let memory = memoryUse(of: child.id)
        // Thread Sanitizer reserves terabytes that it never touches.
        let isOver =
            memory.resident > Limits.residentMemory
            || !executable.isSanitized && memory.reserved > Limits.reservedMemory
        return isOver ? Message("\(Limits.residentMemory >> 30) GB of memory") : nil
    }
}

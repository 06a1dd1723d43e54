import FoundationEssentials
import Messages
import Platform
import ProbeWire
import SwiftSource
import Trace

/// Turns the probe's records into events, and keeps what the watchdog and the scheduler need to know besides.
package final class RecordReader {
    /// How far a live program has come with its latest input.
    package enum InputStage { case awaited, running }

    /// The most records read at once, so that a chatty program cannot keep the watchdog from its checks.
    private static let batchLimit = 4096
    private static let mostOperations = 50_000_000

    /// The shared memory, for the `wire_` functions.
    package let wire: OpaquePointer
    /// The file descriptor of the shared memory, to hand to the child.
    package let descriptor: Descriptor

    package private(set) var works: WorkTable = WorkTable()
    package let output: ProgramOutput
    package private(set) var isPastLastLine: Bool = false
    /// Whether the program has used something that the probe cannot follow, such as `Process` or dispatch I/O.
    package private(set) var usesUntrackedAPIs: Bool = false
    /// Whether the program has left something to be done when it exits, and that has not been scheduled yet.
    package private(set) var hasExitHandlers: Bool = false
    /// The event that would report each task that waits for a continuation, by the probe's number for the continuation.
    package private(set) var continuations: [Int64: Event] = [:]
    /// A callback of URLSession's that had no place in its queue, when the flags were read.
    private(set) var waitingCallback: WireCallback?
    /// How many requests to read the operations' flags the probe has completed.
    package private(set) var samplesAnswered: Int = 0
    /// Why the child could not load the program.
    package private(set) var loadFailure: String?
    /// Why the kernel would not confine the child.
    package private(set) var confinementFailure: String?
    /// The state of the latest input, or nil if the program takes no inputs, or no more.
    package var input: InputStage?
    /// Which statements of the latest input have shown a value, and which has thrown.
    package private(set) var outcome: TypedOutcome = TypedOutcome()
    package private(set) var uniqueLabels: UniqueLabels
    /// The time of the last record, in nanoseconds.
    package private(set) var latestTime: Int64 = 0

    private let emit: (Event) -> Void
    /// Holds the text of the record that was read last.
    private var textBuffer = [UInt8](repeating: 0, count: Int(wire_text_limit) + Int(wire_word_size))
    /// The pieces so far of a drawing, which is one line of JSON.
    private var drawing: [UInt8] = []
    /// The label of each operation, by its number.
    private var operationLabels: [String?] = []
    private var queues = QueueTable()
    private let tasks: TaskTable
    private var hasRequestedExit = false

    package init(labels: UniqueLabels, emit: @escaping (Event) -> Void) throws(Failure) {
        var raw: Int32 = -1
        guard let wire = wire_create(&raw) else { throw Failure(tr("Cannot make shared memory: \(errorText()).")) }
        self.wire = wire
        self.descriptor = Descriptor(raw)
        self.emit = emit
        output = ProgramOutput(emit: emit)
        tasks = TaskTable(emit: emit)
        uniqueLabels = labels
    }

    deinit { wire_destroy(wire) }

    /// Whether every record that the probe has written has been read.
    package var isDrained: Bool { wire_is_drained(wire) }

    /// The label of the operation with this number.
    package func label(_ id: some BinaryInteger) -> String? {
        id > 0 && id < operationLabels.count ? operationLabels[Int(id)] : nil
    }

    /// The label of the operation queue with this number.
    func queueLabel(_ id: Int64) -> String? { queues.labels[id] }

    /// The label of the operation or the operation queue that a wait is for.
    func target(of wait: WireWait, numbered id: Int64) -> String? {
        wait == .operation ? label(id) : wait == .queue ? queueLabel(id) : nil
    }

    /// A copy of each thread's slot, and of some that are free.
    package var slots: [WireThread] { (0..<wire_thread_count(wire)).map { wire_thread(wire, $0) } }

    /// Asks, once, for the program's exit handlers to be run.
    package func requestExitHandlers() {
        if !hasRequestedExit { wire_request_exit(wire) }
        hasRequestedExit = true
    }

    // MARK: Records

    /// Reads a batch of records and emits their events. Returns how many it read.
    package func readBatch() -> Int {
        var record = WireRecord()
        var count = 0
        while count < Self.batchLimit, wire_read(wire, &record, &textBuffer) {
            handle(record)
            count += 1
        }
        if count > 0 { latestTime = record.time }
        return count
    }

    /// Reads only the output that a stopped child left. Its other records came after the snapshot, and would contradict
    /// it.
    package func readRemainingOutput() {
        var record = WireRecord()
        while wire_read(wire, &record, &textBuffer) { if record.kind == .output { handle(record) } }
    }

    private func handle(_ record: WireRecord) {
        switch record.kind {
        case .statement:
            let statement = record.payload.statement
            emit(event(.statement(column: Int(statement.column), depth: Int(statement.depth)), from: record))
        case .will, .did: handleChange(record)
        case .flag: handleFlag(record)
        case .enqueue, .start, .barrier, .main, .cancel, .sawCancel, .depend, .undepend, .skippedMain, .observedLate:
            if let call = operationCall(in: record) { emit(event(.operation(call), from: record)) }
        case .scheduled, .due, .began, .ended, .dropped, .blockCancelled: handleWork(record)
        case .queue:
            guard let settings = queues.update(record.payload.queue, name: text(of: record)) else { return }
            emit(event(.queue(settings), from: record))
        case .sleep: emit(event(.sleep(seconds: Double(wireTime: record.payload.sleep_nanoseconds)), from: record))
        case .taskCancelled:
            var work = Work(id: 0, .cancelled)
            work.taskId = Int(record.payload.cancelled_task)
            emit(event(.work(work), from: record))
            handleTask(record)
        case .task: handleTask(record)
        case .callbackWaiting: waitingCallback = record.payload.callback
        case .wait, .waitExpired: handleWait(record)
        case .timeLimit:
            var wait = Wait(for: ThreadState.Wait(wire: record.payload.waiting.kind) ?? .condition)
            wait.limit = Double(wireTime: record.payload.waiting.target)
            emit(event(.wait(wait), from: record))
        case .unsent:
            let unsent = Unsent(Unsent.Reason(wire: record.payload.unsent), member: text(of: record))
            emit(event(.unsent(unsent), from: record))
        case .suspended:
            var pending = Pending(id: 0, via: .continuation)
            pending.stalled = true
            continuations[record.payload.continuation] = event(.pending(pending), from: record)
        case .resumed: continuations[record.payload.continuation] = nil
        case .exitHandlers: hasExitHandlers = record.payload.has_exit_handlers && !hasRequestedExit
        case .held, .released: handleHold(record)
        case .output where record.payload.stream == .display: handleDrawing(record)
        case .output: handleOutput(record)
        case .label: handleLabel(record)
        case .lastLine: isPastLastLine = true
        case .outside: usesUntrackedAPIs = true
        case .sampled: samplesAnswered += 1
        case .loadFailed: loadFailure = text(of: record)
        case .notConfined: confinementFailure = text(of: record)
        case .writeRefused: emit(event(.refused(path: text(of: record)), from: record))
        case .inputBegan: outcome = TypedOutcome()
        case .inputEnded: handleInputEnd(record)
        case .value: handleValue(record)
        case .test:
            guard let step = TestStep(wire: text(of: record)) else { break }
            var event = event(.test(step), from: record)
            // Any other step would get the line that its thread happened to run last.
            if !step.isFailure { event.place = nil }
            emit(event)
        default: break
        }
    }

    /// An event with the record's time, thread, operation and place.
    private func event(_ kind: Event.Kind, from record: WireRecord) -> Event {
        Event(
            kind, time: Double(wireTime: record.time), thread: Int(record.thread), op: label(record.op),
            place: Place(wire: record.place))
    }

    private func text(of record: WireRecord) -> String {
        textBuffer.withUnsafeBufferPointer { String(decoding: $0[..<Int(record.text_length)], as: UTF8.self) }
    }

    private func handleLabel(_ record: WireRecord) {
        // The program can write any number to the shared memory.
        let id = Int(record.op)
        guard id < Self.mostOperations else { return }
        if id >= operationLabels.count { operationLabels += repeatElement(nil, count: id + 1 - operationLabels.count) }
        operationLabels[id] = uniqueLabels.label(for: text(of: record))
    }

    private func handleChange(_ record: WireRecord) {
        let sent = record.payload.change
        let origin = Change.Origin(wire: sent.origin)
        var change = Change(
            record.kind == .will ? .will : .did, sent.key.name ?? text(of: record), value: Bool(wire: sent.value),
            origin: origin, raced: sent.raced.trueOrNil)
        change.lone = sent.is_lone.trueOrNil
        var event = event(.kvo(change), from: record)
        // No line of the program sent Foundation's own changes.
        if sent.key != .other { event.place = nil }
        emit(event)
    }

    private func handleFlag(_ record: WireRecord) {
        let flag = record.payload.flag
        guard let key = flag.key.name, let value = Bool(wire: flag.value) else { return }
        emit(event(.flag(FlagReading(key: key, value: value, accepted: flag.is_accepted.trueOrNil)), from: record))
    }

    private func operationCall(in record: WireRecord) -> OperationCall? {
        let payload = record.payload
        switch record.kind {
        case .enqueue:
            let enqueue = payload.enqueue
            return OperationCall(.enqueue, queue: queueLabel(enqueue.queue_id), other: label(enqueue.adding_op))
        case .start:
            let isByHand = !payload.start.is_by_queue
            var call = OperationCall(.start, byHand: isByHand.trueOrNil, ready: Bool(wire: payload.start.is_ready))
            call.lineage = record.text_length == 0 ? nil : text(of: record)
            call.completion = payload.start.has_completion_block.trueOrNil
            return call
        case .barrier: return OperationCall(.barrier, queue: queueLabel(payload.barrier_queue_id))
        case .main: return OperationCall(.enterCancelled)
        case .skippedMain: return OperationCall(.skipMain)
        case .observedLate: return OperationCall(.observeLate)
        case .cancel:
            var call = OperationCall(.cancel)
            call.busy = payload.is_busy.trueOrNil
            return call
        case .sawCancel: return OperationCall(.seeCancel)
        case .depend: return OperationCall(.depend, other: label(payload.dependency))
        case .undepend: return OperationCall(.undepend, other: label(payload.dependency))
        default: return nil
        }
    }

    /// Emits a step in the life of a piece of work, with the operation and the line that scheduled it.
    private func handleWork(_ record: WireRecord) {
        let time = Double(wireTime: record.time)
        works.apply(record, op: label(record.op)) { work, entry in
            emit(Event(.work(work), time: time, thread: Int(record.thread), op: entry.op, place: entry.place))
        }
    }

    private func handleTask(_ record: WireRecord) {
        tasks.apply(record, op: label(record.op), name: text(of: record), labels: &uniqueLabels)
    }

    private func handleWait(_ record: WireRecord) {
        let waiting = record.payload.waiting
        guard let kind = ThreadState.Wait(wire: waiting.kind) else { return }
        var wait = Wait(for: kind, queue: kind == .sync ? works.number(ofQueue: waiting.target) : nil)
        wait.target = target(of: waiting.kind, numbered: waiting.target)
        wait.expired = (record.kind == .waitExpired).trueOrNil
        emit(event(.wait(wait), from: record))
    }

    private func handleHold(_ record: WireRecord) {
        let hold = Hold(record.kind == .held ? .held : .released, column: Int(record.payload.hold_column))
        emit(event(.hold(hold), from: record))
    }

    /// Ends an input, and flushes output with no newline, which would otherwise wait for a later input to end its line.
    private func handleInputEnd(_ record: WireRecord) {
        input = .awaited
        output.flush(at: Double(wireTime: record.time), didCrash: false)
    }

    private func handleValue(_ record: WireRecord) {
        let result = record.payload.result
        let text = text(of: record)
        let type = text.prefix { $0 != "\n" }
        let ending = record.text_length == wire_text_limit ? "…" : ""
        let value = TypedValue(describing: text.dropFirst(type.count + 1) + ending, type: type)
        if result.is_thrown {
            outcome.thrownItem = Int(result.item)
        } else {
            outcome.shownItems.insert(Int(result.item))
        }
        emit(event(result.is_thrown ? .thrown(value) : .value(value), from: record))
    }

    private func handleDrawing(_ record: WireRecord) {
        drawing += textBuffer[..<Int(record.text_length)]
        guard drawing.last == UInt8(ascii: "\n") else { return }
        defer { drawing = [] }
        guard let display = try? JSONDecoder().decode(Display.self, from: Data(drawing)) else { return }
        emit(event(.display(display), from: record))
    }

    private func handleOutput(_ record: WireRecord) {
        let stream = Channel(wire: record.payload.stream)
        output.add(textBuffer[..<Int(record.text_length)], to: stream, like: event(.output("", stream), from: record))
    }
}

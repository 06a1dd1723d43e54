import Foundation
import Messages
import Platform
import ProbeWire
import Trace

/// Turns the probe's records into events, and keeps what only the watchdog needs to know.
final class RecordReader {
    let wire: OpaquePointer
    let descriptor: Descriptor
    private let emit: (Event) -> Void
    private var text = [UInt8](repeating: 0, count: Int(wire_text_limit) + 8)
    private var drawing: [UInt8] = []
    private var labels: [UInt32: String] = [:]
    private var queueLabels: [Int64: String] = [:]
    private var queueSettings: [String: QueueSettings] = [:]

    private(set) var works = WorkTable()
    private(set) var output = OutputLines()
    private(set) var isPastLastLine = false
    private(set) var dealsWithOutside = false
    private(set) var samplesAnswered = 0
    private(set) var loadFailure: String?
    private(set) var heldSince: Double?
    private(set) var timeHeld = 0.0
    /// Kept back from the output, in case a crash follows that it explains.
    private var fatalLine: Event?

    init(emit: @escaping (Event) -> Void) throws(Failure) {
        var raw: Int32 = -1
        guard let wire = wire_create(&raw) else { throw Failure(tr("Cannot make shared memory: \(errorText()).")) }
        (self.wire, descriptor, self.emit) = (wire, Descriptor(raw), emit)
    }

    deinit { wire_destroy(wire) }

    var isDrained: Bool { wire_is_drained(wire) }

    func label(_ id: some BinaryInteger) -> String? { id == 0 ? nil : labels[UInt32(truncatingIfNeeded: id)] }

    func releaseHold() { wire_release_hold(wire) }

    func queueLabel(_ id: Int64) -> String? { queueLabels[id] }

    /// Reads a bounded batch, so that a chatty program cannot keep the watchdog from its checks. Returns its size.
    func readBatch() -> Int {
        var record = WireRecord()
        var count = 0
        while count < 4096, wire_read(wire, &record, &text) {
            handle(record)
            count += 1
        }
        return count
    }

    /// For what reaches the real descriptors, which is the output of the program's own children.
    func addOutput(_ bytes: some Collection<UInt8>, to stream: Channel, like template: Event) {
        var lines: [String] = []
        output.add(bytes, to: stream) { lines.append($0) }
        for line in lines {
            var event = template
            event.kind = .output(line, stream)
            let isFatal = stream == .stderr && Self.fatalMarkers.contains { line.contains($0) }
            if isFatal, let earlier = fatalLine { emit(earlier) }
            if isFatal { fatalLine = event } else { emit(event) }
        }
    }

    func flushOutput(at time: Double, didCrash: Bool) {
        if !didCrash, let fatalLine { emit(fatalLine) }
        var rest: [Event] = []
        output.flush { rest.append(Event(.output($0, $1), time: time)) }
        rest.forEach(emit)
    }

    /// The fatal error's own words, without the file and line in front.
    var fatalMessage: String? {
        guard case .output(let line, _) = fatalLine?.kind else { return nil }
        return Self.fatalMarkers.compactMap { line.range(of: $0) }.first.map { String(line[$0.lowerBound...]) }
    }

    private static let fatalMarkers = [
        "Fatal error", "Precondition failed", "Assertion failed", "Fatal access conflict",
    ]

    private func string(of record: WireRecord) -> String {
        text.withUnsafeBufferPointer { String(decoding: $0[..<Int(record.text_length)], as: UTF8.self) }
    }

    private func handle(_ record: WireRecord) {
        var event = Event(
            .statement(column: Int(record.a), depth: Int(record.b)), time: Double(record.time) / 1e9,
            thread: Int(record.thread),
            op: label(record.op), place: Place(wire: record.place))
        switch record.kind {
        case .statement: break
        case .will, .did:
            let origin: Change.Origin =
                switch WireOrigin(rawValue: record.detail) {
                case .foundation: .foundation
                case .emulated: .emulated
                default: .code
                }
            if origin == .foundation { event.place = nil }
            let key = WireKey(rawValue: record.a)?.name ?? string(of: record)
            event.kind = .kvo(
                Change(
                    record.kind == .will ? .will : .did, key, value: Bool(wire: record.b), origin: origin,
                    raced: record.c == 0 ? nil : true))
        case .flag:
            guard let key = WireKey(rawValue: record.a)?.name, let value = Bool(wire: record.b) else { return }
            event.kind = .flag(FlagReading(key: key, value: value, accepted: record.c == 0 ? nil : true))
        case .enqueue:
            event.kind = .operation(OperationCall(.enqueue, queue: queueLabels[record.a], other: label(record.b)))
        case .start:
            event.kind = .operation(
                OperationCall(.start, byHand: record.a == 0 ? true : nil, ready: Bool(wire: record.b)))
        case .barrier: event.kind = .operation(OperationCall(.barrier, queue: queueLabels[record.a]))
        case .main: event.kind = .operation(OperationCall(.enterCancelled))
        case .cancel: event.kind = .operation(OperationCall(.cancel))
        case .sawCancel: event.kind = .operation(OperationCall(.seeCancel))
        case .depend: event.kind = .operation(OperationCall(.depend, other: label(record.a)))
        case .undepend: event.kind = .operation(OperationCall(.undepend, other: label(record.a)))
        case .sleep: event.kind = .sleep(seconds: Double(record.b) / 1e9)
        case .queue:
            let settings = settings(from: record)
            guard queueSettings.updateValue(settings, forKey: settings.queue) != settings else { return }
            event.kind = .queue(settings)
        case .held, .released:
            if let heldSince { timeHeld += Clock.now - heldSince }
            heldSince = record.kind == .held ? Clock.now : nil
            event.kind = .hold(Hold(record.kind == .held ? .held : .released, column: Int(record.a)))
        case .scheduled, .due, .began, .ended, .dropped, .blockCancelled:
            return works.apply(record, op: event.op, place: event.place) { work, entry in
                emit(Event(.work(work), time: event.time, thread: event.thread, op: entry.op, place: entry.place))
            }
        case .output where record.a == WireStream.display.rawValue:
            drawing += text[..<Int(record.text_length)]
            guard drawing.last == 0x0A else { return }
            defer { drawing = [] }
            guard let display = try? JSONDecoder().decode(Display.self, from: Data(drawing)) else { return }
            event.kind = .display(display)
        case .output:
            let stream: Channel =
                [WireStream.error.rawValue: .stderr, WireStream.log.rawValue: .log][record.a] ?? .stdout
            return addOutput(text[..<Int(record.text_length)], to: stream, like: event)
        default: return note(record)
        }
        emit(event)
    }

    private func note(_ record: WireRecord) {
        switch record.kind {
        case .label: labels[record.op] = string(of: record)
        case .lastLine: isPastLastLine = true
        case .outside: dealsWithOutside = true
        case .sampled: samplesAnswered += 1
        case .loadFailed: loadFailure = string(of: record)
        default: break
        }
    }

    private func settings(from record: WireRecord) -> QueueSettings {
        if queueLabels[record.a] == nil {
            let name = record.d != 0 ? "OperationQueue.main" : string(of: record)
            let isUsable = !name.isEmpty && queueSettings[name] == nil
            queueLabels[record.a] = isUsable ? name : "\(name.isEmpty ? "OperationQueue" : name)#\(record.a)"
        }
        return QueueSettings(
            queue: queueLabels[record.a] ?? "", width: record.b < 0 ? nil : Int(record.b), suspended: record.c != 0)
    }
}

extension Place {
    init?(wire: UInt32) {
        guard wire != 0 else { return nil }
        self.init(file: Int(wire >> UInt32(wire_line_bits)), line: Int(wire & (1 << UInt32(wire_line_bits) - 1)))
    }
}

extension Bool {
    fileprivate init?(wire: Int64) {
        guard wire != WireValue.unknown.rawValue else { return nil }
        self = wire == WireValue.yes.rawValue
    }
}

extension WireKey {
    var name: String? {
        switch self {
        case .ready: Key.ready
        case .executing: Key.executing
        case .finished: Key.finished
        case .cancelled: Key.cancelled
        default: nil
        }
    }
}

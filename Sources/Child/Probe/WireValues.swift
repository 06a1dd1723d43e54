import ProbeCore

extension WireRecord {
    /// A record for `probe_emit`, which adds the time and the thread, and the thread's place if `place` is 0.
    init(_ kind: WireKind, _ payload: WirePayload = WirePayload(), op: UInt32 = 0, place: UInt32 = 0) {
        self.init(kind: kind, text_length: 0, thread: 0, op: op, place: place, time: 0, payload: payload)
    }
}

extension WireValue {
    init(_ value: Bool) { self = value ? .yes : .no }
}

extension WireKey {
    /// The flag that a key names, in either of the spellings that Apple's systems accept.
    init(_ key: String) {
        switch key {
        case "isReady", "ready": self = .ready
        case "isExecuting", "executing": self = .executing
        case "isFinished", "finished": self = .finished
        case "isCancelled", "cancelled": self = .cancelled
        default: self = .other
        }
    }

    /// The documented spelling of the flag's key, or nil for any other key.
    var name: String? {
        switch self {
        case .ready: "isReady"
        case .executing: "isExecuting"
        case .finished: "isFinished"
        case .cancelled: "isCancelled"
        default: nil
        }
    }
}

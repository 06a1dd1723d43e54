import ProbeCore

nonisolated(unsafe) private var continuationCount: Int64 = 0

/// Reports, for AppleShims, that a task begins to wait for a continuation. Returns a number for `noteResumed`.
@_silgen_name("oplab_note_suspended")
public func noteSuspended() -> Int64 {
    let number = Registry.lock {
        continuationCount += 1
        return continuationCount
    }
    probe_emit(WireRecord(.suspended, WirePayload(continuation: number), op: probe_local().pointee.context.op), nil, 0)
    return number
}

@_silgen_name("oplab_note_resumed")
public func noteResumed(_ number: Int64) { probe_emit(WireRecord(.resumed, WirePayload(continuation: number)), nil, 0) }

import ProbeCore

/// Runs Foundation's queue machinery, whose own dispatching is not the program's work.
func inFoundation<Result>(_ body: () -> Result) -> Result {
    let local = probe_local()
    let wasInFoundation = local.pointee.context.in_foundation
    local.pointee.context.in_foundation = true
    defer { local.pointee.context.in_foundation = wasInFoundation }
    return body()
}

/// Runs an operation's own code, crediting it with whatever that schedules.
func onBehalf(of record: OperationRecord, _ body: () -> Void) {
    let outer = probe_local().pointee.context
    probe_set_context(record.context)
    body()
    probe_set_context(outer)
}

/// Runs `body` with nothing reported, for when the probe itself calls the program's getters.
func quietly<Result>(_ body: () -> Result) -> Result {
    let local = probe_local()
    let wasQuiet = local.pointee.quiet
    local.pointee.quiet = true
    defer { local.pointee.quiet = wasQuiet }
    return body()
}

/// Runs a call that may block, with the thread's slot saying what it waits for.
func waiting<Result>(for kind: WireWait, _ target: Int64 = 0, isTimed: Bool = false, _ body: () -> Result) -> Result {
    let previous = probe_wait_begin(kind, target, isTimed)
    defer { probe_wait_end(previous) }
    return body()
}

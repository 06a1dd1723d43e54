import ProbeCore

/// Announces the last line of top-level code that awaits, and never returns.
///
/// The adapter adds the call, since such a program would otherwise exit with operations still queued.
@_silgen_name("oplab_linger")
public func linger() async {
    probe_emit(WireRecord(.lastLine), nil, 0)
    await withUnsafeContinuation { (_: UnsafeContinuation<Void, Never>) in }
}

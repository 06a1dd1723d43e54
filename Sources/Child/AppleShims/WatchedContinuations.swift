// A program's calls find these before the standard library's. They only tell the probe that the task is waiting, since
// a suspended task has no thread that could show it.

@_silgen_name("oplab_note_suspended") private func noteSuspended() -> Int64
@_silgen_name("oplab_note_resumed") private func noteResumed(_ number: Int64)

/// A box for the value that a continuation was resumed with. Without it, Swift 6.0 does not see that it may be sent.
private struct Resumed<Value>: @unchecked Sendable { let value: Value }

public func withCheckedContinuation<Value>(
    isolation: isolated (any Actor)? = #isolation, function: String = #function,
    _ body: (CheckedContinuation<Value, Never>) -> Void
) async -> sending Value {
    var number: Int64 = 0
    defer { noteResumed(number) }
    let value = await _Concurrency.withCheckedContinuation(isolation: isolation, function: function) { continuation in
        number = noteSuspended()
        body(continuation)
    }
    return Resumed(value: value).value
}

public func withCheckedThrowingContinuation<Value>(
    isolation: isolated (any Actor)? = #isolation, function: String = #function,
    _ body: (CheckedContinuation<Value, any Error>) -> Void
) async throws -> sending Value {
    var number: Int64 = 0
    defer { noteResumed(number) }
    let value = try await _Concurrency.withCheckedThrowingContinuation(
        isolation: isolation, function: function
    ) {
        continuation in
        number = noteSuspended()
        body(continuation)
    }
    return Resumed(value: value).value
}

public func withUnsafeContinuation<Value>(
    isolation: isolated (any Actor)? = #isolation, _ body: (UnsafeContinuation<Value, Never>) -> Void
) async -> sending Value {
    var number: Int64 = 0
    defer { noteResumed(number) }
    let value = await _Concurrency.withUnsafeContinuation(isolation: isolation) { continuation in
        number = noteSuspended()
        body(continuation)
    }
    return Resumed(value: value).value
}

public func withUnsafeThrowingContinuation<Value>(
    isolation: isolated (any Actor)? = #isolation, _ body: (UnsafeContinuation<Value, any Error>) -> Void
) async throws -> sending Value {
    var number: Int64 = 0
    defer { noteResumed(number) }
    let value = try await _Concurrency.withUnsafeThrowingContinuation(isolation: isolation) {
        continuation in
        number = noteSuspended()
        body(continuation)
    }
    return Resumed(value: value).value
}

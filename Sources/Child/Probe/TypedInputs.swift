import Foundation
import ProbeCore

// What the copy of a typed input calls. `item` is a statement's index in the input, and `place` is its file and line.

public typealias TypedPlace = (item: Int, file: Int, line: Int)

/// Reports the value of an expression, unless it has none.
@_silgen_name("oplab_show")
public func show<Value>(_ place: TypedPlace, _ value: Value) {
    guard Value.self != Void.self, Value.self != Void?.self else { return }
    report(value, as: Value.self, at: place, isThrown: false)
}

/// Reports an error that no code caught, and leaves the rest of the input out.
@_silgen_name("oplab_thrown")
public func abandonInput(_ error: any Error, _ place: TypedPlace) -> Never {
    report(error, as: type(of: error), at: place, isThrown: true)
    probe_end_input()
    probe_run_typed_inputs()
}

@_silgen_name("oplab_thrown_in_task") @MainActor
public func abandonAwaitingInput(_ error: any Error, _ place: TypedPlace) async -> Never {
    report(error, as: type(of: error), at: place, isThrown: true)
    await endAwaitingInput()
}

/// Ends an input that awaits. It never returns, since top-level code that awaits would go on to exit.
@_silgen_name("oplab_end_task") @MainActor
public func endAwaitingInput() async -> Never {
    probe_end_input()
    while true { await withUnsafeContinuation { (_: UnsafeContinuation<Void, Never>) in } }
}

/// Evaluates a variable's initial value and reports any error, since the declaration cannot stand inside a `do`.
@_silgen_name("oplab_try")
public func attempt<Value>(_ place: TypedPlace, _ body: () throws -> Value) -> Value {
    do { return try body() } catch { abandonInput(error, place) }
}

@_silgen_name("oplab_try_in_task") @MainActor
public func attemptAwaiting<Value>(_ place: TypedPlace, _ body: @MainActor () async throws -> Value) async -> Value {
    do { return try await body() } catch { await abandonAwaitingInput(error, place) }
}

private func report(_ value: Any, as type: Any.Type, at place: TypedPlace, isThrown: Bool) {
    let record = WireRecord(
        .value, WirePayload(result: WireResult(item: Int64(place.item), is_thrown: isThrown)),
        place: UInt32(place.file << Int(wire_line_bits) | place.line))
    let text = "\(type)\n\(describe(value))"
    probe_emit(record, text, text.utf8.count)
}

/// Describes a value as a debugger does, but without `Optional( )` around the whole.
private func describe(_ value: Any) -> String {
    guard type(of: value) is any ExpressibleByNilLiteral.Type, case let mirror = Mirror(reflecting: value),
        mirror.displayStyle == .optional
    else { return String(reflecting: value) }
    return mirror.children.first.map { describe($0.value) } ?? "nil"
}

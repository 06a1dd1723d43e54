import Foundation
import ProbeCore

/// The methods that an operation class had before the probe put its hooks in their place.
///
/// A queue calls `start()` and the flags through the class's method table, so that is the one place where every
/// operation can be seen, whatever its class overrides.
final class ClassMethods: Sendable {
    /// The methods and getters that the probe hooks.
    enum Method: Int, CaseIterable {
        case start, main, cancel, isReady, isExecuting, isFinished, isCancelled

        /// The mangled name of Foundation's implementation.
        var foundationSymbol: String {
            switch self {
            case .start: "$s10Foundation9OperationC5startyyF"
            case .main: "$s10Foundation9OperationC4mainyyF"
            case .cancel: "$s10Foundation9OperationC6cancelyyF"
            case .isReady: "$s10Foundation9OperationC7isReadySbvg"
            case .isExecuting: "$s10Foundation9OperationC11isExecutingSbvg"
            case .isFinished: "$s10Foundation9OperationC10isFinishedSbvg"
            case .isCancelled: "$s10Foundation9OperationC11isCancelledSbvg"
            }
        }
    }

    /// The addresses that belong to one method, which are the same for every class.
    private struct Entry {
        /// The method's index in a class's table.
        let slot: Int
        /// Foundation's implementation.
        let foundation: UnsafeRawPointer
        /// What the probe puts in the table.
        let hook: UnsafeRawPointer
        /// The probe's wrapper around Foundation's implementation, if it has one.
        let wrapper: UnsafeRawPointer?

        /// What a class that does not override the method runs.
        var inherited: UnsafeRawPointer { wrapper ?? foundation }
    }

    nonisolated(unsafe) private static let entries: [Entry] = Method.allCases.map { method in
        guard let foundation = probe_symbol(method.foundationSymbol), let hook = probe_symbol("oplab_hook_\(method)")
        else { fatalError("this Foundation has no Operation.\(method) to watch") }
        return Entry(
            slot: probe_method_slot(address(of: Operation.self), foundation), foundation: foundation, hook: hook,
            wrapper: probe_symbol("__wrap_" + method.foundationSymbol))
    }
    nonisolated(unsafe) private static var known: [ObjectIdentifier: ClassMethods] = [:]

    /// The class's name, without any generic arguments.
    let className: String
    /// The names of the class and of those above it, up to Foundation's, with spaces between them.
    let lineage: String
    /// The class's own implementations, in the order of `Method`.
    nonisolated(unsafe) private let originals: [UnsafeRawPointer]

    /// The original methods of a class, which is hooked when first asked for. The caller holds the registry's lock.
    static func of(_ type: AnyClass) -> ClassMethods {
        if let methods = known[ObjectIdentifier(type)] { return methods }
        let methods = ClassMethods(hooking: type)
        known[ObjectIdentifier(type)] = methods
        return methods
    }

    private init(hooking type: AnyClass) {
        func name(_ type: AnyClass) -> String { String("\(type)".prefix { $0 != "<" }) }
        className = name(type)
        lineage = sequence(first: type, next: _getSuperclass).prefix {
            $0 != Operation.self && $0 != BlockOperation.self
        }
        .map(name).joined(separator: " ")
        let table = address(of: type).assumingMemoryBound(to: UnsafeRawPointer.self)
        originals = Self.entries.enumerated().map { index, entry in
            let current = table[entry.slot]
            // A generic class copies its table at run time, hooks and all.
            if current == entry.hook, let parent = _getSuperclass(type) { return Self.of(parent).originals[index] }
            return current == entry.foundation ? entry.inherited : current
        }
        for entry in Self.entries { probe_set_method(table, entry.slot, entry.hook) }
    }

    /// Whether the class has Foundation's implementation, and not an override.
    func inherits(_ method: Method) -> Bool {
        originals[method.rawValue] == Self.entries[method.rawValue].inherited
    }

    /// Calls the class's own implementation, past the hook.
    func call(_ method: Method, on operation: Operation) {
        probe_call(originals[method.rawValue], address(of: operation))
    }

    /// Reads a flag with the class's own getter, past the hook.
    func read(_ flag: Method, of operation: Operation) -> Bool {
        probe_call_getter(originals[flag.rawValue], address(of: operation))
    }

    /// Reads a flag with Foundation's own getter, which runs none of the program's code.
    static func readInherited(_ flag: Method, of operation: Operation) -> Bool {
        probe_call_getter(entries[flag.rawValue].foundation, address(of: operation))
    }
}

/// The address of a class's metadata, which holds its table of methods.
func address(of type: AnyClass) -> UnsafeRawPointer { unsafeBitCast(type, to: UnsafeRawPointer.self) }

func address(of operation: Operation) -> UnsafeRawPointer {
    UnsafeRawPointer(Unmanaged.passUnretained(operation).toOpaque())
}

import Foundation

// Stands in for key-value coding, through which an observer of a string gets its values.
extension NSObject {
    /// The value at the end of a path of keys with dots between them.
    func value(atPath path: String) -> Any? {
        path.split(separator: ".").reduce(self as Any?) { object, key in
            (object as? NSObject)?.value(named: String(key)).flatMap(unwrapped)
        }
    }

    private func value(named written: String) -> Any? {
        let key = Keys.documented(written, in: type(of: self))
        if let path = foundationKeyPath(key) { return self[keyPath: path] }
        if let computed = (self as? any KeyValueCustomizing)?.__oplabValue(key) { return computed }
        let mirrors = sequence(first: Mirror(reflecting: self), next: \.superclassMirror)
        return mirrors.flatMap(\.children).first { $0.label == key }?.value
    }

    private func foundationKeyPath(_ key: String) -> AnyKeyPath? {
        switch self {
        case is Operation: Keys.ofOperation[key]
        case is OperationQueue: Keys.ofQueue[key]
        case is Progress: Keys.ofProgress[key]
        default: nil
        }
    }
}

/// A value without the optionals around it, or nil if one of them is empty.
private func unwrapped(_ value: Any) -> Any? {
    let mirror = Mirror(reflecting: value)
    return mirror.displayStyle == .optional ? mirror.children.first.flatMap { unwrapped($0.value) } : value
}

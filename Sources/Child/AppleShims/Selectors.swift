import Foundation

/// What the adapter turns `#selector` into: the method itself, bound to its object or not, with at most one argument.
public struct Selector: @unchecked Sendable {
    private let call: (_ target: Any, _ argument: Any?) -> Void

    public init<Target>(_ method: @escaping (Target) -> () -> Void) {
        call = { target, _ in method(Self.cast(target))() }
    }

    public init<Target, Argument>(_ method: @escaping (Target) -> (Argument) -> Void) {
        call = { method(Self.cast($0))(Self.cast($1)) }
    }

    public init(_ method: @escaping () -> Void) { call = { _, _ in method() } }

    public init<Argument>(_ method: @escaping (Argument) -> Void) { call = { method(Self.cast($1)) } }

    /// A closure that calls the method on `target`.
    func bound(to target: Any, with argument: Any?) -> @Sendable () -> Void {
        nonisolated(unsafe) let target = target
        nonisolated(unsafe) let argument = argument
        return { call(target, argument) }
    }

    private static func cast<Wanted>(_ value: Any?) -> Wanted {
        guard let wanted = value as? Wanted else {
            fatalError("the selector needs a \(Wanted.self), not \(value ?? "nil")")
        }
        return wanted
    }
}

extension Thread {
    public convenience init(target: Any, selector: Selector, object: Any?) {
        self.init(block: selector.bound(to: target, with: object))
    }

    public static func detachNewThreadSelector(_ selector: Selector, toTarget target: Any, with argument: Any?) {
        detachNewThread(selector.bound(to: target, with: argument))
    }
}

extension NSObject {
    public func perform(_ selector: Selector, with argument: Any? = nil) { selector.bound(to: self, with: argument)() }

    public func perform(_ selector: Selector, with argument: Any?, afterDelay delay: TimeInterval) {
        let call = selector.bound(to: self, with: argument)
        _ = Timer.scheduledTimer(withTimeInterval: delay, repeats: false) { _ in call() }
    }

    public func performSelector(inBackground selector: Selector, with argument: Any?) {
        Thread.detachNewThreadSelector(selector, toTarget: self, with: argument)
    }

    public func performSelector(onMainThread selector: Selector, with argument: Any?, waitUntilDone waits: Bool) {
        let call = selector.bound(to: self, with: argument)
        guard waits else { return DispatchQueue.main.async(execute: call) }
        if Thread.isMainThread { call() } else { DispatchQueue.main.sync(execute: call) }
    }
}

/// Lets a `@Sendable` closure refer weakly to an object that is not `Sendable`.
private struct WeakReference: @unchecked Sendable {
    weak var object: AnyObject?
}

extension NotificationCenter {
    /// Observes a notification through a selector, for as long as the observer lives.
    public func addObserver(_ observer: AnyObject, selector: Selector, name: Notification.Name?, object: Any?) {
        let reference = WeakReference(object: observer)
        _ = addObserver(forName: name, object: object, queue: nil) { notification in
            if let target = reference.object { selector.bound(to: target, with: notification)() }
        }
    }
}

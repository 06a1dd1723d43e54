import Foundation
import Synchronization

@_silgen_name("oplab_set_notification_listener")
private func setListener(_ listener: @escaping (NSObject, String, Int, Bool) -> Void)
@_silgen_name("oplab_trace_emulated") private func traceEmulated(_ object: NSObject, _ key: String, _ isPrior: Bool)
@_silgen_name("oplab_note_finish_observed") private func noteFinishObserved(_ operation: Operation)

/// Every observation in the program, by the object observed.
enum Observers {
    private static let all = Mutex<[ObjectIdentifier: [Observer]]>([:])
    private static let isListening: Bool = {
        setListener { object, key, phase, isTraced in
            if let progress = object as? Progress { return ProgressChanges.announce(from: progress) }
            let occasion = Occasion(rawValue: phase) ?? .did
            if isTraced { deliver(object, key, occasion) } else { announce(object, key, occasion) }
        }
        return true
    }()

    /// Asks the probe, once, to pass on the notifications that it sees or emulates.
    static func listen() { _ = isListening }

    /// Delivers a notification of Foundation's that the trace lacks. It goes into the trace if anything observes it.
    static func announce(_ object: NSObject, _ key: String, _ occasion: Occasion) {
        if keys(of: object).contains(key) { traceEmulated(object, key, occasion != .did) }
        deliver(object, key, occasion)
    }

    static func add(_ observer: Observer) {
        guard let object = observer.object else { return }
        listen()
        if let progress = object as? Progress { ProgressChanges.watch(progress) }
        // This comes first, since a finish that follows the next line is heard.
        if let operation = object as? Operation, observer.key == "isFinished", !observer.hearsInitialValue {
            noteFinishObserved(operation)
        }
        all.withLock { $0[ObjectIdentifier(object), default: []].append(observer) }
        observer.begin()
        followDependentPaths(of: object)
    }

    /// Observes each path with dots that a key of the object depends on, since a change there is another object's.
    static func followDependentPaths(of object: NSObject) {
        let rules = KeyRules.of(type(of: object))
        let owner = ObjectIdentifier(rules)
        for path in rules.affectingPaths(in: object)
        where !observers(of: object).contains(where: { $0.owner == owner && $0.path == path }) {
            add(
                Observer(
                    of: object, path: path, owner: owner, options: .prior, read: { _ in nil },
                    handler: { object, _, _, isPrior in deliver(object, path, isPrior ? .will : .did) }))
        }
    }

    static func remove(_ observer: Observer) {
        observer.end()
        all.withLock { all in
            all[observer.objectID]?.removeAll { $0 === observer }
            if all[observer.objectID]?.isEmpty == true { all[observer.objectID] = nil }
        }
    }

    /// The observers of an object, leaving out those of a freed object that had the same address.
    static func observers(of object: NSObject) -> [Observer] {
        all.withLock { $0[ObjectIdentifier(object)] ?? [] }.filter { $0.object === object }
    }

    /// The keys of an object that are being observed, in their documented spelling.
    static func keys(of object: NSObject) -> [String] { observers(of: object).map(\.key) }

    /// Calls the observers of one key.
    static func notify(_ object: NSObject, _ key: String, _ occasion: Occasion) {
        let key = Keys.documented(key, in: type(of: object))
        for observer in observers(of: object) where observer.key == key { observer.receiveFirstKey(occasion) }
    }
}

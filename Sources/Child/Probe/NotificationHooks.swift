import Foundation
import ProbeCore

// The program's calls of willChangeValue and didChangeValue, with a key or a key path.
extension Operation {
    @_silgen_name("__real_$s10Foundation9OperationC14didChangeValue6forKeyySS_tF") func realDid(_ key: String)

    @_silgen_name("__wrap_$s10Foundation9OperationC15willChangeValue6forKeyySS_tF")
    public func wrappedWill(_ key: String) { sendWill(key, origin: .code) }

    @_silgen_name("__wrap_$s10Foundation9OperationC14didChangeValue6forKeyySS_tF")
    public func wrappedDid(_ key: String) { sendDid(key, origin: .code) }

    @_silgen_name("__wrap_$s10Foundation9OperationC15willChangeValue3forys7KeyPathCyACxG_tlF")
    public func wrappedWill<Value>(_ path: KeyPath<Operation, Value>) { sendWill(Self.key(of: path), origin: .code) }

    @_silgen_name("__wrap_$s10Foundation9OperationC14didChangeValue3forys7KeyPathCyACxG_tlF")
    public func wrappedDid<Value>(_ path: KeyPath<Operation, Value>) { sendDid(Self.key(of: path), origin: .code) }

    /// The key that Apple's KVO would use for a key path.
    private static func key(of path: AnyKeyPath) -> String {
        switch path {
        case \Operation.isReady: "isReady"
        case \Operation.isExecuting: "isExecuting"
        case \Operation.isFinished: "isFinished"
        case \Operation.isCancelled: "isCancelled"
        case \Operation.isAsynchronous: "isAsynchronous"
        case \Operation.dependencies: "dependencies"
        case \Operation.queuePriority: "queuePriority"
        case \Operation.qualityOfService: "qualityOfService"
        case \Operation.completionBlock: "completionBlock"
        case \Operation.name: "name"
        default: String(describing: path)
        }
    }

    /// Sends a will. No getter is called, since the program may hold its own lock, and Foundation's will does nothing.
    func sendWill(_ key: String, origin: WireOrigin) {
        let record = Registry.record(of: self)
        Registry.lock {
            record.openWills.append(WireKey(key).name ?? key)
            record.sendChange(.will, key: key, origin: origin)
        }
        KeyValueObserving.notify(self, key: key, .will)
    }

    /// Sends a did, with the flag's value where that can be had without an extra call of the program's getter.
    func sendDid(_ key: String, origin: WireOrigin) {
        let record = Registry.record(of: self)
        let flag = WireKey(key)
        // On Apple's systems a did with no will reaches nobody, the queue included.
        let isLone = Registry.lock {
            guard let will = record.openWills.lastIndex(of: flag.name ?? key) else {
                record.sendChange(.did, key: key, origin: origin, isLone: true)
                return true
            }
            record.openWills.remove(at: will)
            return false
        }
        guard !isLone else { return }
        // Foundation acts only on the other three flags.
        guard flag == .other || flag == .cancelled else {
            return passDidToFoundation(key, flag: flag, origin: origin, record: record)
        }
        let isKnown = flag == .cancelled && record.methods.inherits(.isCancelled)
        let value = isKnown ? WireValue(ClassMethods.readInherited(.isCancelled, of: self)) : .unknown
        Registry.lock { record.sendChange(.did, key: key, value: value, origin: origin) }
        KeyValueObserving.notify(self, key: key, .did)
    }

    /// Marks the thread as inside a did. Foundation then reads the flag, and the getter's hook sends the did.
    private func passDidToFoundation(_ key: String, flag: WireKey, origin: WireOrigin, record: OperationRecord) {
        key.withCString { text in
            let thread = probe_thread()
            let local = probe_local()
            local.pointee.key_text = text
            local.pointee.origin = origin
            thread.pointee.notifying_op = record.id
            thread.pointee.notifying_place = thread.pointee.place
            thread.pointee.notifying_key = flag
            // A getter that the probe reads on its own account may notify, and its will has been reported.
            let wasQuiet = exchange(&local.pointee.quiet, with: false)
            inFoundation { realDid(key) }
            local.pointee.quiet = wasQuiet
        }
        if flag == .finished { afterFoundationSawFinish(record) }
    }
}

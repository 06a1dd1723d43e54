import Foundation
import ProbeCore

extension Operation {
    @_silgen_name("__real_$s10Foundation9OperationC14didChangeValue6forKeyySS_tF") private func realDid(_ key: String)

    @_silgen_name("__wrap_$s10Foundation9OperationC15willChangeValue6forKeyySS_tF")
    public func wrappedWill(_ key: String) { sendWill(key, origin: .code) }

    @_silgen_name("__wrap_$s10Foundation9OperationC14didChangeValue6forKeyySS_tF")
    public func wrappedDid(_ key: String) { sendDid(key, origin: .code) }

    @_silgen_name("__wrap_$s10Foundation9OperationC15willChangeValue3forys7KeyPathCyACxG_tlF")
    public func wrappedWill<Value>(_ path: KeyPath<Operation, Value>) { sendWill(Self.key(of: path), origin: .code) }

    @_silgen_name("__wrap_$s10Foundation9OperationC14didChangeValue3forys7KeyPathCyACxG_tlF")
    public func wrappedDid<Value>(_ path: KeyPath<Operation, Value>) { sendDid(Self.key(of: path), origin: .code) }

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

    /// The program may hold its own lock here, so no getter is called. Foundation's will does nothing.
    func sendWill(_ key: String, origin: WireOrigin) {
        let record = Registry.record(of: self)
        Registry.lock { record.sendChange(.will, key: key, origin: origin) }
        KeyValueObserving.notify(self, key: key, isPrior: true)
    }

    /// Foundation's first act is to read the flag, and the getter's hook sends the did with that very value.
    func sendDid(_ key: String, origin: WireOrigin) {
        let record = Registry.record(of: self)
        let flag = WireKey(key)
        if flag == .other || flag == .cancelled {
            let isKnown = flag == .cancelled && record.methods.inherits(.isCancelled)
            let value = isKnown ? WireValue(ClassMethods.readInherited(.isCancelled, of: self)) : .unknown
            Registry.lock { record.sendChange(.did, key: key, value: value, origin: origin) }
            KeyValueObserving.notify(self, key: key, isPrior: false)
        } else {
            key.withCString { text in
                let (thread, local) = (probe_thread(), probe_local())
                (local.pointee.key_text, local.pointee.origin) = (text, origin)
                thread.pointee.notifying_op = record.id
                thread.pointee.notifying_place = thread.pointee.place
                thread.pointee.notifying_key = flag
                inFoundation { realDid(key) }
            }
        }
    }
}

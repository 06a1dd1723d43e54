import Foundation
import ProbeCore

// Whoever reads a flag goes through these, so the probe learns its value without a read of its own.
extension Operation {
    @_silgen_name("oplab_hook_isFinished")
    public func hookedIsFinished() -> Bool {
        let local = probe_local()
        let isLastLook = local.pointee.start_returned == address(of: self)
        local.pointee.start_returned = nil
        return read(.isFinished, key: .finished) { record, isFinished in
            guard isFinished, !record.isFinishAnnounced else { return false }
            if record.methods.inherits(.isFinished) { return advance(record, to: .finished) }
            // Linux looks once more when start() returns, and so lets go of an operation that said nothing.
            if isLastLook { record.sendFlag(.finished, true, isAccepted: true) }
            return false
        }
    }

    @_silgen_name("oplab_hook_isExecuting")
    public func hookedIsExecuting() -> Bool {
        read(.isExecuting, key: .executing) { record, isExecuting in
            guard record.methods.inherits(.isExecuting), isExecuting || record.stage == .executing else { return false }
            return advance(record, to: isExecuting ? .executing : .stopped)
        }
    }

    @_silgen_name("oplab_hook_isReady")
    public func hookedIsReady() -> Bool {
        // cancel() asks this next, and the answer may start the operation on another thread.
        if !probe_local().pointee.quiet { announceCancellation(Registry.record(of: self)) }
        return read(.isReady, key: .ready) { record, isReady in
            guard record.hasDependencies, !record.isStarted, !record.isFinishAnnounced, isReady != record.wasReady,
                probe_local().pointee.context.in_foundation || probe_thread().pointee.place == 0
            else { return false }
            record.wasReady = isReady
            record.sendFoundationChange(.ready, isReady)
            return true
        }
    }

    @_silgen_name("oplab_hook_isCancelled")
    public func hookedIsCancelled() -> Bool {
        noteReading(Registry.record(of: self).methods.read(.isCancelled, of: self))
    }

    /// A final class reads this one without going through its table.
    @_silgen_name("__wrap_$s10Foundation9OperationC11isCancelledSbvg")
    public func wrappedIsCancelled() -> Bool { noteReading(ClassMethods.readInherited(.isCancelled, of: self)) }

    private func noteReading(_ isCancelled: Bool) -> Bool {
        guard isCancelled, !probe_local().pointee.quiet else { return isCancelled }
        let record = Registry.record(of: self)
        announceCancellation(record)
        Registry.lock {
            guard record.isStarted, !record.programSawCancel else { return }
            record.programSawCancel = true
            record.send(.sawCancel)
        }
        return true
    }

    func announceCancellation(_ record: Record) {
        guard ClassMethods.readInherited(.isCancelled, of: self) else { return }
        let isNews = Registry.lock {
            guard !record.isCancelAnnounced else { return false }
            record.isCancelAnnounced = true
            record.sendFoundationChange(.cancelled, true)
            return true
        }
        if isNews { KeyValueObserving.notify(self, key: "isCancelled", isPrior: false) }
    }

    /// Reports a flag that no notification has spoken for.
    func sample(_ flag: ClassMethods.Method, expecting expected: Bool? = nil) {
        let record = Registry.record(of: self)
        let value = quietly { record.methods.read(flag, of: self) }
        guard value != expected else { return }
        Registry.lock { record.sendFlag(WireKey("\(flag)"), value) }
    }

    /// `observe` runs under the lock for a read that no did caused, and says whether Foundation changed the flag.
    private func read(_ flag: ClassMethods.Method, key: WireKey, observe: (Record, Bool) -> Bool) -> Bool {
        let record = Registry.record(of: self)
        let (thread, local) = (probe_thread(), probe_local())
        guard !local.pointee.quiet else { return record.methods.read(flag, of: self) }
        guard thread.pointee.notifying_key == key, thread.pointee.notifying_op == record.id,
            let keyText = local.pointee.key_text
        else {
            let value = record.methods.read(flag, of: self)
            if Registry.lock({ observe(record, value) }) {
                KeyValueObserving.notify(self, key: "\(flag)", isPrior: false)
            }
            return value
        }
        // The slot keeps its mark during the read, to explain a getter that blocks.
        let (origin, place) = (local.pointee.origin, thread.pointee.notifying_place)
        local.pointee.key_text = nil
        let wasFinished = Registry.lock { record.isFinishAnnounced }
        let value = record.methods.read(flag, of: self)
        thread.pointee.notifying_key = .other
        let mayStillExecute = Registry.lock {
            let raced = record.isFinishAnnounced != wasFinished
            record.sendChange(.did, key: keyText, value: WireValue(value), origin: origin, raced: raced, place: place)
            if key == .executing { record.executingNotifications += 1 }
            if key == .ready { record.wasReady = value }
            guard key == .finished, value else { return false }
            record.didFinishInCancel = !record.isFinishAnnounced && local.pointee.cancelling == address(of: self)
            record.isFinishAnnounced = true
            return record.executingNotifications == 1
        }
        if mayStillExecute { sample(.isExecuting, expecting: true) }
        // Observers hear of it before the queue acts, which is one of the orders that Apple's KVO allows.
        KeyValueObserving.notify(self, key: String(cString: keyText), isPrior: false)
        return value
    }

    /// Foundation's own flags only move forward, so a late report of an earlier value is dropped.
    private func advance(_ record: Record, to stage: Record.Stage) -> Bool {
        guard stage > record.stage else { return false }
        if stage == .executing || record.stage == .executing {
            record.sendFoundationChange(.executing, stage == .executing)
            record.executingNotifications += 1
        }
        if stage == .finished {
            record.sendFoundationChange(.finished, true)
            record.isFinishAnnounced = true
        }
        record.stage = stage
        return true
    }
}

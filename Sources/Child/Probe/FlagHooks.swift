import Foundation
import ProbeCore

// Whoever reads a flag goes through these, so the probe learns its value without a read of its own.
extension Operation {
    @_silgen_name("oplab_hook_isFinished")
    public func hookedIsFinished() -> Bool {
        let local = probe_local()
        let isReadAfterStart = local.pointee.start_returned == address(of: self)
        local.pointee.start_returned = nil
        let isReadAfterMain = local.pointee.main_returned == address(of: self)
        local.pointee.main_returned = nil
        let mayRunCompletionAgain = isReadAfterMain && quietly { completionBlock != nil }
        return read(.isFinished, key: .finished) { record, isFinished in
            // Foundation's start() finishes the operation when main() returns, even if main() has done so.
            if isFinished, mayRunCompletionAgain, record.isFinishAnnounced, !record.methods.inherits(.isFinished) {
                record.sendFoundationChange(.finished, true)
            }
            guard isFinished, !record.isFinishAnnounced else { return false }
            if record.methods.inherits(.isFinished) { return advance(record, to: .finished) }
            // The queue reads isFinished when start() returns, and lets go of the operation even if it sent no did.
            guard isReadAfterStart else { return false }
            record.sendFlag(.finished, true, isAccepted: true)
            record.isReleased = true
            return false
        }
    }

    @_silgen_name("oplab_hook_isExecuting")
    public func hookedIsExecuting() -> Bool {
        read(.isExecuting, key: .executing) { record, isExecuting in
            guard record.methods.inherits(.isExecuting), isExecuting || record.progress == .executing else {
                return false
            }
            return advance(record, to: isExecuting ? .executing : .stopped)
        }
    }

    @_silgen_name("oplab_hook_isReady")
    public func hookedIsReady() -> Bool {
        // cancel() reads isReady, which may start the operation on another thread, so report the cancellation first.
        guard !probe_local().pointee.quiet else { return Registry.record(of: self).methods.read(.isReady, of: self) }
        let record = Registry.record(of: self)
        announceCancellation(record)
        announceFinishedDependencies(record)
        let didsBefore = record.methods.inherits(.isReady) ? nil : Registry.lock { record.readyDidCount }
        return read(.isReady, key: .ready) { record, isReady in
            // The queue keeps the answer that it gets last, even one that a did has overtaken.
            if !isReady, record.wasReady, let didsBefore, record.readyDidCount != didsBefore, isCalledByFoundation {
                record.sendFlag(.ready, false, place: probe_thread().pointee.last_place)
                return false
            }
            let isWaitingForOthers = record.hasDependencies && !record.isStarted && !record.isFinishAnnounced
            guard isWaitingForOthers, isReady != record.wasReady, isCalledByFoundation else { return false }
            record.wasReady = isReady
            record.sendFoundationChange(.ready, isReady)
            return true
        }
    }

    @_silgen_name("oplab_hook_isCancelled")
    public func hookedIsCancelled() -> Bool {
        noteCancelledRead(Registry.record(of: self).methods.read(.isCancelled, of: self))
    }

    /// Foundation's `isCancelled`, which a final class reads without going through its table.
    @_silgen_name("__wrap_$s10Foundation9OperationC11isCancelledSbvg")
    public func wrappedIsCancelled() -> Bool { noteCancelledRead(ClassMethods.readInherited(.isCancelled, of: self)) }

    /// Notifies `isReady` when the last dependency finishes, even if an override still gives false, as Apple's
    /// Foundation does. A class with conditions of its own may be observing itself for just that.
    private func announceFinishedDependencies(_ record: OperationRecord) {
        guard KeyValueObserving.listener != nil, !record.methods.inherits(.isReady), isCalledByFoundation,
            probe_thread().pointee.notifying_key != .ready,
            Registry.lock({ record.hasDependencies && !record.wasReady && !record.areDependenciesAnnounced }),
            ClassMethods.readInherited(.isReady, of: self), !quietly({ record.methods.read(.isReady, of: self) })
        else { return }
        Registry.lock { record.areDependenciesAnnounced = true }
        KeyValueObserving.notify(self, key: "isReady", isPrior: false)
    }

    /// Reports the first time that a started operation is seen to be cancelled, and passes the value on.
    private func noteCancelledRead(_ isCancelled: Bool) -> Bool {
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

    /// Sends the did for Foundation's own `isCancelled`, the first time that it is found to be true.
    func announceCancellation(_ record: OperationRecord) {
        guard ClassMethods.readInherited(.isCancelled, of: self) else { return }
        let isNews = Registry.lock {
            guard !record.isCancelAnnounced else { return false }
            record.isCancelAnnounced = true
            record.sendFoundationChange(.cancelled, true)
            return true
        }
        if isNews { KeyValueObserving.notify(self, key: "isCancelled", isPrior: false) }
    }

    /// Reads a flag for the probe itself, and reports it unless it has the expected value.
    func sample(_ flag: ClassMethods.Method, expecting expected: Bool? = nil) {
        let record = Registry.record(of: self)
        let value = quietly { record.methods.read(flag, of: self) }
        guard value != expected else { return }
        Registry.lock { record.sendFlag(WireKey("\(flag)"), value) }
    }

    /// Reads a flag for whoever asked, and sends the did that is waiting for its value, if there is one.
    ///
    /// For any other read, `observe` runs under the lock, and returns whether Foundation has changed the flag.
    private func read(_ flag: ClassMethods.Method, key: WireKey, observe: (OperationRecord, Bool) -> Bool) -> Bool {
        let record = Registry.record(of: self)
        let thread = probe_thread()
        let local = probe_local()
        guard !local.pointee.quiet else { return record.methods.read(flag, of: self) }
        let isInsideDid = thread.pointee.notifying_key == key && thread.pointee.notifying_op == record.id
        if isInsideDid, let keyText = local.pointee.key_text {
            return completeDid(of: flag, key: key, keyText: keyText, record: record)
        }
        let value = record.methods.read(flag, of: self)
        if Registry.lock({ observe(record, value) }) {
            KeyValueObserving.notify(self, key: "\(flag)", isPrior: false)
        }
        return value
    }

    /// Reads the flag, and sends the did that `sendDid` began with that value.
    private func completeDid(
        of flag: ClassMethods.Method, key: WireKey, keyText: UnsafePointer<CChar>, record: OperationRecord
    ) -> Bool {
        let thread = probe_thread()
        let local = probe_local()
        let origin = local.pointee.origin
        let place = thread.pointee.notifying_place
        local.pointee.key_text = nil
        let wasFinished = Registry.lock { record.isFinishAnnounced }
        let value = record.methods.read(flag, of: self)
        // The slot keeps its mark until after the read, to explain a getter that blocks.
        thread.pointee.notifying_key = .other
        let mayStillExecute = Registry.lock {
            let raced = record.isFinishAnnounced != wasFinished
            record.sendChange(.did, key: keyText, value: WireValue(value), origin: origin, raced: raced, place: place)
            if key == .executing { record.executingDidCount += 1 }
            if key == .ready {
                record.wasReady = value
                record.readyDidCount += 1
            }
            guard key == .finished, value else { return false }
            record.didFinishInCancel = !record.isFinishAnnounced && local.pointee.cancelling == address(of: self)
            record.isFinishAnnounced = true
            // One did means that isExecuting was announced as on, and never as off.
            return record.executingDidCount == 1
        }
        if mayStillExecute { sample(.isExecuting, expecting: true) }
        // Observers hear of it before the queue acts, which is one of the orders that Apple's KVO allows.
        KeyValueObserving.notify(self, key: String(cString: keyText), isPrior: false)
        return value
    }

    /// Sends the dids for Foundation's own flags reaching `progress`, and returns whether that was news. They only move
    /// forward, so a late report of an earlier value is dropped.
    private func advance(_ record: OperationRecord, to progress: OperationRecord.FlagProgress) -> Bool {
        guard progress > record.progress else { return false }
        if progress == .executing || record.progress == .executing {
            record.sendFoundationChange(.executing, progress == .executing)
            record.executingDidCount += 1
        }
        if progress == .finished {
            record.sendFoundationChange(.finished, true)
            record.isFinishAnnounced = true
        }
        record.progress = progress
        return true
    }
}

/// Whether the thread is in Foundation's machinery, or else in no statement of the program.
private var isCalledByFoundation: Bool {
    probe_local().pointee.context.in_foundation || probe_thread().pointee.place == 0
}

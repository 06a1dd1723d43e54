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
        let isReadByStart = local.pointee.context.in_foundation && local.pointee.starting == address(of: self)
        // An override that asks `super` is finished by Foundation's start() as any other operation is.
        let isFinishedByStart = isReadByStart && ClassMethods.readInherited(.isFinished, of: self)
        return read(.isFinished, key: .finished) { record, isFinished in
            guard isFinished else { return [] }
            let isInherited = record.methods.inherits(.isFinished)
            guard !record.isFinishAnnounced else {
                // Foundation's start() finishes the operation when main() returns, even if main() has done so.
                let runsCompletionAgain = isReadAfterMain && record.hasCompletionBlock && !isInherited
                return runsCompletionAgain ? [record.sendFoundationChange(.finished, true)] : []
            }
            if isInherited || isFinishedByStart { return advance(record, to: .finished) }
            // The queue reads isFinished when start() returns, and lets go of the operation even if it sent no did.
            guard isReadAfterStart else { return [] }
            record.sendFlag(.finished, true, isAccepted: true)
            record.isReleased = true
            return []
        }
    }

    @_silgen_name("oplab_hook_isExecuting")
    public func hookedIsExecuting() -> Bool {
        read(.isExecuting, key: .executing) { record, isExecuting in
            guard record.methods.inherits(.isExecuting), isExecuting || record.progress == .executing else { return [] }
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
                return []
            }
            let isWaitingForOthers = record.hasDependencies && !record.isStarted && !record.isFinishAnnounced
            guard isWaitingForOthers, isReady != record.wasReady, isCalledByFoundation else { return [] }
            record.wasReady = isReady
            record.readinessChangeCount += 1
            return [record.sendFoundationChange(.ready, isReady)]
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
        Registry.lock {
            record.areDependenciesAnnounced = true
            record.readinessChangeCount += 1
        }
        KeyValueObserving.changing("isReady", of: self, isLate: true)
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
        tellObservers(
            Registry.lock {
                exchange(&record.isCancelAnnounced, with: true) ? [] : [record.sendFoundationChange(.cancelled, true)]
            })
    }

    /// Sends the will for a change that Foundation is about to make, unless the class has a flag of its own there.
    func announceWill(_ flag: ClassMethods.Method, _ key: WireKey, _ record: OperationRecord) {
        guard record.methods.inherits(flag), Registry.lock({ record.sendFoundationWill(key) }) else { return }
        KeyValueObserving.notify(self, key: key.name ?? "", .will)
    }

    /// Sends the did for a will after which Foundation changed nothing, as it may when two threads race.
    func closeWill(_ flag: ClassMethods.Method, _ key: WireKey, _ record: OperationRecord) {
        guard Registry.lock({ record.emulatedWills.contains(key) }) else { return }
        let value = ClassMethods.readInherited(flag, of: self)
        tellObservers(
            Registry.lock {
                record.emulatedWills.contains(key) ? [record.sendFoundationChange(key, value)] : []
            })
    }

    private func tellObservers(_ changes: [FoundationChange]) {
        for change in changes {
            if change.isWillLate { KeyValueObserving.notify(self, key: change.key.name ?? "", .lateWill) }
            KeyValueObserving.notify(self, key: change.key.name ?? "", .did)
        }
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
    /// For any other read, `observe` runs under the lock, and returns the changes that Foundation has made.
    private func read(_ flag: ClassMethods.Method, key: WireKey, observe: (OperationRecord, Bool) -> [FoundationChange])
        -> Bool
    {
        let record = Registry.record(of: self)
        let thread = probe_thread()
        let local = probe_local()
        guard !local.pointee.quiet else { return record.methods.read(flag, of: self) }
        let wasInQueuesGetter = local.pointee.is_in_queues_getter
        local.pointee.is_in_queues_getter = wasInQueuesGetter || isCalledByFoundation
        defer { local.pointee.is_in_queues_getter = wasInQueuesGetter }
        let isInsideDid = thread.pointee.notifying_key == key && thread.pointee.notifying_op == record.id
        if isInsideDid, let keyText = local.pointee.key_text {
            return completeDid(of: flag, key: key, keyText: keyText, record: record)
        }
        let value = record.methods.read(flag, of: self)
        tellObservers(Registry.lock { observe(record, value) })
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
        // Observers hear of it before the queue acts. On Apple's systems that order is not known.
        KeyValueObserving.notify(self, key: String(cString: keyText), .did)
        return value
    }

    /// Sends the dids for Foundation's own flags reaching `progress`. They only move forward, so a late report of an
    /// earlier value is dropped.
    private func advance(_ record: OperationRecord, to progress: OperationRecord.FlagProgress) -> [FoundationChange] {
        guard progress > record.progress else { return [] }
        var changes: [FoundationChange] = []
        if progress == .executing || record.progress == .executing {
            changes.append(record.sendFoundationChange(.executing, progress == .executing))
            record.executingDidCount += 1
        }
        if progress == .finished {
            changes.append(record.sendFoundationChange(.finished, true))
            record.isFinishAnnounced = true
        }
        record.progress = progress
        return changes
    }
}

/// Whether the thread is in Foundation's machinery, or else in no statement of the program.
private var isCalledByFoundation: Bool {
    probe_local().pointee.context.in_foundation || probe_thread().pointee.place == 0
}

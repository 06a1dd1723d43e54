import Foundation
import ProbeCore

// The program's calls of OperationQueue. LifecycleHooks.swift explains the symbols' names.
extension OperationQueue {
    @_silgen_name("__real_$s10Foundation14OperationQueueC03addB0yyAA0B0CF") private func realAdd(_ operation: Operation)
    @_silgen_name("__real_$s10Foundation14OperationQueueC13addOperations_17waitUntilFinishedySayAA0B0CG_SbtF")
    private func realAdd(_ operations: [Operation], _ waits: Bool)
    @_silgen_name("__real_$s10Foundation14OperationQueueC03addB0yyyyYbcF")
    private func realAdd(block: @escaping @Sendable () -> Void)
    @_silgen_name("__real_$s10Foundation14OperationQueueC15addBarrierBlockyyyyYbcF")
    private func realAddBarrier(_ block: @escaping @Sendable () -> Void)
    @_silgen_name("__real_$s10Foundation14OperationQueueC11isSuspendedSbvs") private func realSetSuspended(
        _ value: Bool)
    @_silgen_name("__real_$s10Foundation14OperationQueueC013maxConcurrentB5CountSivs")
    private func realSetWidth(_ width: Int)
    @_silgen_name("__real_$s10Foundation14OperationQueueC33waitUntilAllOperationsAreFinishedyyF")
    private func realWait()

    @_silgen_name("__wrap_$s10Foundation14OperationQueueC03addB0yyAA0B0CF")
    public func wrappedAdd(_ operation: Operation) {
        noteEnqueued(operation)
        inFoundation { realAdd(operation) }
    }

    @_silgen_name("__wrap_$s10Foundation14OperationQueueC13addOperations_17waitUntilFinishedySayAA0B0CG_SbtF")
    public func wrappedAdd(_ operations: [Operation], _ waits: Bool) {
        operations.forEach(noteEnqueued)
        inFoundation { realAdd(operations, waits) }
    }

    /// Adds a block. Foundation makes its operation where the probe cannot see, and passes it to `addOperation(_:)`.
    @_silgen_name("__wrap_$s10Foundation14OperationQueueC03addB0yyyyYbcF")
    public func wrappedAdd(block: @escaping @Sendable () -> Void) {
        probe_local().pointee.is_adding_block = true
        realAdd(block: block)
    }

    @_silgen_name("__wrap_$s10Foundation14OperationQueueC15addBarrierBlockyyyyYbcF")
    public func wrappedAddBarrier(_ block: @escaping @Sendable () -> Void) {
        let id = sendSettings()
        probe_emit(WireRecord(.barrier, WirePayload(barrier_queue_id: id)), nil, 0)
        Registry.lock { _ = DependentRetainer.queuesWithBarriers.insert(id) }
        inFoundation { realAddBarrier(block) }
    }

    @_silgen_name("__wrap_$s10Foundation14OperationQueueC11isSuspendedSbvs")
    public func wrappedSetSuspended(_ value: Bool) {
        if self !== OperationQueue.main { sendSettings(width: maxConcurrentOperationCount, isSuspended: value) }
        inFoundation { realSetSuspended(value) }
    }

    @_silgen_name("__wrap_$s10Foundation14OperationQueueC013maxConcurrentB5CountSivs")
    public func wrappedSetWidth(_ width: Int) {
        if self !== OperationQueue.main { sendSettings(width: width, isSuspended: isSuspended) }
        inFoundation { realSetWidth(width) }
    }

    /// Sends the settings again before it waits, since `isSuspended.toggle()` and `+=` on the width bypass the setters.
    @_silgen_name("__wrap_$s10Foundation14OperationQueueC33waitUntilAllOperationsAreFinishedyyF")
    public func wrappedWait() { waiting(for: .queue, sendSettings(), realWait) }

    private func noteEnqueued(_ operation: Operation) {
        let local = probe_local()
        let record = local.pointee.is_adding_block ? Registry.register(operation) : Registry.record(of: operation)
        local.pointee.is_adding_block = false
        guard !record.isHidden else { return }
        let (id, isNew) = Registry.id(of: self)
        if isNew { sendSettings() }
        if local.pointee.context.op != 0 { probe_note_started_work() }
        Registry.lock {
            record.isQueued = true
            record.isBehindBarrier = DependentRetainer.queuesWithBarriers.contains(id)
            record.send(.enqueue, WirePayload(enqueue: WireEnqueue(queue_id: id, adding_op: local.pointee.context.op)))
        }
    }

    /// Sends the queue's name and settings, with any value that is about to be set. Returns its number, or 0 for a
    /// queue of URLSession's.
    @discardableResult
    func sendSettings(width: Int? = nil, isSuspended: Bool? = nil) -> Int64 {
        guard !probe_is_network_code() else { return 0 }
        let settings = WireQueue(
            id: Registry.id(of: self).id, width: Int64(width ?? maxConcurrentOperationCount),
            is_suspended: isSuspended ?? self.isSuspended, is_main: self === OperationQueue.main)
        // Foundation makes up a name for a queue that was given none.
        let givenName = name.flatMap { $0.hasPrefix("NSOperationQueue ") ? nil : $0 } ?? ""
        probe_emit(WireRecord(.queue, WirePayload(queue: settings)), givenName, givenName.utf8.count)
        return settings.id
    }
}

import Foundation
import ProbeCore

@_cdecl("probe_install_swift_hooks")
public func installHooks() {
    redirect(
        [
            "$s10Foundation9OperationC13addDependencyyyACF",
            "$s10Foundation9OperationC16removeDependencyyyACF",
            "$s10Foundation9OperationC17waitUntilFinishedyyF",
            "$s10Foundation14BlockOperationCACycfC",
        ], in: [Operation.self, BlockOperation.self])
    redirect(
        [
            "$s10Foundation14OperationQueueC03addB0yyAA0B0CF",
            "$s10Foundation14OperationQueueC03addB0yyyyYbcF",
            "$s10Foundation14OperationQueueC13addOperations_17waitUntilFinishedySayAA0B0CG_SbtF",
            "$s10Foundation14OperationQueueC15addBarrierBlockyyyyYbcF",
            "$s10Foundation14OperationQueueC11isSuspendedSbvs",
            "$s10Foundation14OperationQueueC013maxConcurrentB5CountSivs",
            "$s10Foundation14OperationQueueC33waitUntilAllOperationsAreFinishedyyF",
        ], in: [OperationQueue.self])
    redirect(
        ["$s10Foundation5TimerC10invalidateyyF", "$s10Foundation5TimerC8fireDate0A10Essentials0D0Vvs"], in: [Timer.self]
    )
    redirect(["$s10Foundation6ThreadC5sleep15forTimeIntervalySd_tFZ"], in: [Thread.self])
    Registry.lock {
        _ = ClassMethods.of(Operation.self)
        _ = ClassMethods.of(BlockOperation.self)
    }
}

/// Follows the last line of top-level code that awaits, which would otherwise exit with operations still queued.
@_silgen_name("oplab_linger")
public func linger() async {
    probe_emit(WireRecord(.lastLine), nil, 0)
    await withUnsafeContinuation { (_: UnsafeContinuation<Void, Never>) in }
}

nonisolated(unsafe) private var unsampled: [Record] = []

/// Reads the flags of every unfinished operation. A later request carries on past one whose getter blocked.
@_cdecl("probe_sample_flags")
public func sampleFlags(isFirstRequest: Bool) {
    if isFirstRequest {
        let records = Registry.unfinishedRecords()
        Registry.lock { unsampled = records.reversed() }
        for queue in Registry.liveQueues() { queue.describe() }
    }
    while let record = Registry.lock({ unsampled.popLast() }) {
        guard let operation = record.operation else { continue }
        operation.sample(.isFinished)
        operation.sample(Registry.lock { record.isStarted } ? .isExecuting : .isReady)
    }
}

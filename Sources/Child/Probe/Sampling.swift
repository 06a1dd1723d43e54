import Foundation

/// The operations whose flags are still to be read, the next one last.
nonisolated(unsafe) private var unsampled: [OperationRecord] = []

/// Reads the flags of every unfinished operation. A later request carries on past one whose getter blocked.
@_cdecl("probe_sample_flags")
public func sampleFlags(isFirstRequest: Bool) {
    if isFirstRequest {
        let records = Registry.unfinishedRecords()
        Registry.lock { unsampled = records.reversed() }
        for queue in Registry.liveQueues() { queue.sendSettings() }
    }
    while let record = Registry.lock({ unsampled.popLast() }) {
        guard let operation = record.operation else { continue }
        Registry.lock {
            if record.isStarted, !record.hasEnteredMain, !record.methods.inherits(.main) { record.send(.skippedMain) }
        }
        operation.sample(.isFinished)
        operation.sample(Registry.lock { record.isStarted } ? .isExecuting : .isReady)
    }
}

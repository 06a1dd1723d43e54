import Foundation
import ProbeCore

/// The operations whose flags are still to be read, the next one last.
nonisolated(unsafe) private var unsampled: [OperationRecord] = []

/// Reads the flags of every unfinished operation. A later request carries on past one whose getter blocked.
@_cdecl("probe_sample_flags")
public func sampleFlags(isFirstRequest: Bool) {
    if isFirstRequest {
        let records = Registry.unfinishedRecords()
        Registry.lock { unsampled = records.reversed() }
        reportWaitingCallback()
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

/// Reports a callback of URLSession's that its queue has not started, with whatever other callback is in its way.
private func reportWaitingCallback() {
    let callbacks = Registry.unfinishedCallbacks()
    guard let queue = callbacks.first(where: { $0.startingThread == 0 })?.queue else { return }
    let earlier = callbacks.first { $0.queue === queue && $0.startingThread != 0 }
    let holder = queue === OperationQueue.main ? UInt32(wire_main_thread) : earlier?.startingThread ?? 0
    let callback = WireCallback(queue_id: Registry.knownID(of: queue) ?? 0, holder: holder)
    probe_emit(WireRecord(.callbackWaiting, WirePayload(callback: callback)), nil, 0)
}

import Foundation
import ProbeCore
import Synchronization

// LifecycleHooks.swift explains the symbols' names.
extension BlockOperation {
    @_silgen_name("__real_$s10Foundation14BlockOperationCACycfc") private __consuming func realBlockInit()
        -> BlockOperation
    @_silgen_name("__real_$s10Foundation14BlockOperationCACycfC") private static func realMakeEmpty() -> BlockOperation

    @_silgen_name("__wrap_$s10Foundation14BlockOperationCACycfc")
    public __consuming func wrappedBlockInit() -> BlockOperation { realBlockInit().registered() }

    /// Makes and registers a `BlockOperation`. `init(block:)` comes through here too, by way of the method table.
    @_silgen_name("__wrap_$s10Foundation14BlockOperationCACycfC")
    public static func wrappedMakeEmpty() -> BlockOperation { realMakeEmpty().registered() }

    /// Runs the blocks side by side, as Apple's Foundation may. Linux's runs them in turn.
    @_silgen_name("__wrap_$s10Foundation14BlockOperationC4mainyyF")
    public func wrappedMain() {
        let blocks = executionBlocks
        guard blocks.count > 1 else { return blocks.first?() ?? () }
        let record = Registry.record(of: self)
        // This thread takes whatever no other has begun, so that it never waits for the pool to have a thread free.
        let taken = Atomic(1)
        let unfinished = DispatchGroup()
        @Sendable func runNext() -> Bool {
            let index = taken.add(1, ordering: .relaxed).oldValue
            guard index < blocks.count else { return false }
            onBehalf(of: record, blocks[index])
            unfinished.leave()
            return true
        }
        for _ in blocks.dropFirst() { unfinished.enter() }
        for _ in blocks.dropFirst() { inFoundation { DispatchQueue.global().async { _ = runNext() } } }
        blocks[0]()
        while runNext() {}
        // This wait is for the other blocks alone, and not for any work that the first has started.
        quietly { unfinished.wait() }
    }
}

import Foundation
import ProbeCore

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
        let others = DispatchGroup()
        for block in blocks.dropFirst() {
            inFoundation { DispatchQueue.global().async(group: others) { onBehalf(of: record, block) } }
        }
        blocks[0]()
        // This wait is for the other blocks alone, and not for any work that the first has started.
        quietly { others.wait() }
    }
}

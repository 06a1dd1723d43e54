import Foundation
import ProbeCore

/// Puts the probe's hooks in the method tables of Foundation's classes, before the program's first line.
@_cdecl("probe_install_swift_hooks")
public func installHooks() {
    redirect(
        [
            "$s10Foundation9OperationC13addDependencyyyACF",
            "$s10Foundation9OperationC16removeDependencyyyACF",
            "$s10Foundation9OperationC17waitUntilFinishedyyF",
            "$s10Foundation9OperationC13queuePriorityAC05QueueD0Ovs",
            "$s10Foundation9OperationC16qualityOfServiceAA07QualitydE0Ovs",
            "$s10Foundation9OperationC4nameSSSgvs",
            "$s10Foundation9OperationC15completionBlockyyYbcSgvs",
            "$s10Foundation14BlockOperationCACycfC",
            "$s10Foundation14BlockOperationC4mainyyF",
        ], in: [Operation.self, BlockOperation.self])
    redirect(
        [
            "$s10Foundation14OperationQueueC03addB0yyAA0B0CF",
            "$s10Foundation14OperationQueueC03addB0yyyyYbcF",
            "$s10Foundation14OperationQueueC13addOperations_17waitUntilFinishedySayAA0B0CG_SbtF",
            "$s10Foundation14OperationQueueC15addBarrierBlockyyyyYbcF",
            "$s10Foundation14OperationQueueC11isSuspendedSbvs",
            "$s10Foundation14OperationQueueC11isSuspendedSbvM",
            "$s10Foundation14OperationQueueC013maxConcurrentB5CountSivs",
            "$s10Foundation14OperationQueueC013maxConcurrentB5CountSivM",
            "$s10Foundation14OperationQueueC4nameSSSgvs",
            "$s10Foundation14OperationQueueC33waitUntilAllOperationsAreFinishedyyF",
        ], in: [OperationQueue.self])
    redirect(
        ["$s10Foundation5TimerC10invalidateyyF", "$s10Foundation5TimerC8fireDate0A10Essentials0D0Vvs"], in: [Timer.self]
    )
    redirect(["$s10Foundation6ThreadC5sleep15forTimeIntervalySd_tFZ"], in: [Thread.self])
    redirect(
        ["$s10Foundation11NSConditionC4waityyF", "$s10Foundation11NSConditionC4wait5untilSb0A10Essentials4DateV_tF"],
        in: [NSCondition.self])
    redirect(
        ["$s10Foundation15NSConditionLockC4lock13whenCondition6beforeSbSi_0A10Essentials4DateVtF"],
        in: [NSConditionLock.self])
    redirect(
        [
            "$s10Foundation8ProgressC18completedUnitCounts5Int64Vvs",
            "$s10Foundation8ProgressC18completedUnitCounts5Int64VvM",
            "$s10Foundation8ProgressC14totalUnitCounts5Int64Vvs", "$s10Foundation8ProgressC14totalUnitCounts5Int64VvM",
            "$s10Foundation8ProgressC11isCancelledSbvs", "$s10Foundation8ProgressC8isPausedSbvs",
            "$s10Foundation8ProgressC13resignCurrentyyF",
            "$s10Foundation8ProgressC8addChild_20withPendingUnitCountyAC_s5Int64VtF",
        ], in: [Progress.self, type(of: OperationQueue().progress)])
    redirect(
        [
            "$s20FoundationEssentials11FileManagerC4urls3for2inSayAA3URLVGAC19SearchPathDirectoryO_AC0iJ10DomainMaskVtF",
            "$s20FoundationEssentials11FileManagerC3url3for2in14appropriateFor6createAA3URLVAC19SearchPathDirectoryO_AC0lM10DomainMaskVAJSgSbtKF",
        ], in: [FileManager.self])
    Registry.lock {
        _ = ClassMethods.of(Operation.self)
        _ = ClassMethods.of(BlockOperation.self)
    }
}

/// Sends calls through a class's table to the same wrappers that the linker gives to the program's direct calls.
private func redirect(_ symbols: [String], in types: [AnyClass]) {
    for symbol in symbols {
        guard let wrapper = probe_symbol("__wrap_" + symbol) else { fatalError("no wrapper for \(symbol)") }
        for type in types {
            let slot = probe_method_slot(address(of: type), probe_symbol(symbol))
            if slot >= 0 { probe_set_method(address(of: type), slot, wrapper) }
        }
    }
}

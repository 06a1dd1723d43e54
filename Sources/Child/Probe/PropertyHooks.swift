import Foundation
import ProbeCore

// The properties of Operation that Apple's Foundation lets one observe, other than its flags and its dependencies.
// LifecycleHooks.swift explains the symbols' names.
extension Operation {
    public typealias Completion = @Sendable () -> Void

    @_silgen_name("__real_$s10Foundation9OperationC13queuePriorityAC05QueueD0Ovs")
    private func realSet(priority: QueuePriority)
    @_silgen_name("__real_$s10Foundation9OperationC16qualityOfServiceAA07QualitydE0Ovs")
    private func realSet(quality: QualityOfService)
    @_silgen_name("__real_$s10Foundation9OperationC4nameSSSgvs") private func realSet(name: __owned String?)
    @_silgen_name("__real_$s10Foundation9OperationC15completionBlockyyYbcSgvs")
    private func realSet(completion: __owned Completion?)

    @_silgen_name("__wrap_$s10Foundation9OperationC13queuePriorityAC05QueueD0Ovs")
    public func wrappedSet(priority: QueuePriority) {
        KeyValueObserving.changing("queuePriority", of: self) { realSet(priority: priority) }
    }

    @_silgen_name("__wrap_$s10Foundation9OperationC16qualityOfServiceAA07QualitydE0Ovs")
    public func wrappedSet(quality: QualityOfService) {
        KeyValueObserving.changing("qualityOfService", of: self) { realSet(quality: quality) }
    }

    @_silgen_name("__wrap_$s10Foundation9OperationC4nameSSSgvs")
    public func wrappedSet(name: __owned String?) {
        KeyValueObserving.changing("name", of: self) { realSet(name: name) }
    }

    @_silgen_name("__wrap_$s10Foundation9OperationC15completionBlockyyYbcSgvs")
    public func wrappedSet(completion: __owned Completion?) {
        let record = Registry.record(of: self)
        Registry.lock { record.hasCompletionBlock = completion != nil }
        KeyValueObserving.changing("completionBlock", of: self) { realSet(completion: completion) }
    }
}

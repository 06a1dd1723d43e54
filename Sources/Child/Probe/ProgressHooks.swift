import Foundation

/// Makes one change of any `Progress` at a time. Apple's may be changed from any thread, and Linux's has no lock.
private let progressLock = NSRecursiveLock()

// The calls that change a Progress. LifecycleHooks.swift explains the symbols' names. One that ends in `vM` is the
// accessor behind an operator such as `+=`.
extension Progress {
    @_silgen_name("__real_$s10Foundation8ProgressC18completedUnitCounts5Int64Vvs") private func realSet(
        completed: Int64)
    @_silgen_name("__real_$s10Foundation8ProgressC14totalUnitCounts5Int64Vvs") private func realSet(total: Int64)
    @_silgen_name("__real_$s10Foundation8ProgressC11isCancelledSbvs") private func realSet(isCancelled: Bool)
    @_silgen_name("__real_$s10Foundation8ProgressC8isPausedSbvs") private func realSet(isPaused: Bool)
    @_silgen_name("__real_$s10Foundation8ProgressC13resignCurrentyyF") private func realResign()
    @_silgen_name("__real_$s10Foundation8ProgressC8addChild_20withPendingUnitCountyAC_s5Int64VtF")
    private func realAdd(_ child: Progress, _ units: Int64)

    public var wrappedCompletedCount: Int64 {
        get { completedUnitCount }
        @_silgen_name("__wrap_$s10Foundation8ProgressC18completedUnitCounts5Int64Vvs")
        set { change { realSet(completed: newValue) } }
        @_silgen_name("__wrap_$s10Foundation8ProgressC18completedUnitCounts5Int64VvM")
        _modify {
            var value = completedUnitCount
            defer { wrappedCompletedCount = value }
            yield &value
        }
    }

    public var wrappedTotalCount: Int64 {
        get { totalUnitCount }
        @_silgen_name("__wrap_$s10Foundation8ProgressC14totalUnitCounts5Int64Vvs")
        set { change { realSet(total: newValue) } }
        @_silgen_name("__wrap_$s10Foundation8ProgressC14totalUnitCounts5Int64VvM")
        _modify {
            var value = totalUnitCount
            defer { wrappedTotalCount = value }
            yield &value
        }
    }

    @_silgen_name("__wrap_$s10Foundation8ProgressC11isCancelledSbvs")
    public func wrappedSet(isCancelled: Bool) { change { realSet(isCancelled: isCancelled) } }

    @_silgen_name("__wrap_$s10Foundation8ProgressC8isPausedSbvs")
    public func wrappedSet(isPaused: Bool) { change { realSet(isPaused: isPaused) } }

    @_silgen_name("__wrap_$s10Foundation8ProgressC13resignCurrentyyF")
    public func wrappedResign() { change { realResign() } }

    @_silgen_name("__wrap_$s10Foundation8ProgressC8addChild_20withPendingUnitCountyAC_s5Int64VtF")
    public func wrappedAdd(_ child: Progress, _ units: Int64) { change { realAdd(child, units) } }

    /// Makes a change, and tells AppleShims. It reaches the parents too, so AppleShims works out which keys it changed.
    private func change(_ body: () -> Void) {
        progressLock.withLock(body)
        KeyValueObserving.notify(self, key: "", .did, isTraced: false)
    }
}

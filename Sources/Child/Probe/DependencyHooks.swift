import Foundation
import ProbeCore
@_spi(Reflection) import Swift

// The program's calls that add and remove dependencies. LifecycleHooks.swift explains the symbols' names.
extension Operation {
    @_silgen_name("__real_$s10Foundation9OperationC13addDependencyyyACF") private func realAdd(_ other: Operation)
    @_silgen_name("__real_$s10Foundation9OperationC16removeDependencyyyACF") private func realRemove(_ other: Operation)

    @_silgen_name("__wrap_$s10Foundation9OperationC13addDependencyyyACF")
    public func wrappedAddDependency(_ other: Operation) { changeDependency(.depend, on: other) { realAdd(other) } }

    @_silgen_name("__wrap_$s10Foundation9OperationC16removeDependencyyyACF")
    public func wrappedRemoveDependency(_ other: Operation) {
        changeDependency(.undepend, on: other) {
            realRemove(other)
            recountDependencies()
            realDid("isReady")
        }
    }

    /// Runs a call after which Apple's Foundation notifies `isReady`, whether or not that has changed.
    func changingReadiness(if isDue: Bool = true, _ record: OperationRecord, by call: () -> Void) {
        guard isDue, KeyValueObserving.listener != nil else { return call() }
        let before = Registry.lock { record.readinessChangeCount }
        call()
        guard Registry.lock({ record.readinessChangeCount }) == before else { return }
        KeyValueObserving.changing("isReady", of: self, isLate: true)
    }

    private func changeDependency(_ kind: WireKind, on other: Operation, by call: () -> Void) {
        let record = Registry.record(of: self)
        let dependency = Registry.record(of: other)
        Registry.lock {
            record.hasDependencies = true
            if kind == .depend {
                record.dependencies.append(dependency)
                if record.isQueued || record.isStarted { dependency.keptDependents?.append(self) }
            } else {
                record.dependencies.removeAll { $0 === dependency }
            }
            dependency.announceLabel()
            record.send(kind, WirePayload(dependency: dependency.id))
        }
        KeyValueObserving.changing("dependencies", of: self) { changingReadiness(record) { inFoundation(call) } }
    }

    /// Puts right the count of unfinished dependencies, which Linux's `removeDependency` leaves too high for one that
    /// is unfinished, and too low for a finished one after a cancel.
    private func recountDependencies() {
        guard let count: UnsafeMutablePointer<Int> = field("__unfinishedDependencyCount"),
            let countLock: UnsafeMutablePointer<NSLock> = field("__atomicLoad")
        else { return }
        var unfinished = unfinishedDependencyCount
        // A dependency that finishes meanwhile takes one off the count too.
        repeat {
            withFoundationLock { countLock.pointee.withLock { count.pointee = max(min(count.pointee, unfinished), 0) } }
        } while exchange(&unfinished, with: unfinishedDependencyCount) != unfinished
    }

    /// How many of the dependencies, barriers included, have yet to tell this operation of their finish.
    private var unfinishedDependencyCount: Int {
        let dependencies = withFoundationLock {
            (field("__dependencies") as UnsafeMutablePointer<[Operation]>?)?.pointee
        }
        // The last of Foundation's states, which it sets under the same lock as it tells the dependents.
        let finishedState: UInt8 = 7
        return (dependencies ?? []).count { other in
            other.withFoundationLock {
                (other.field("__state") as UnsafeMutablePointer<UInt8>?)?.pointee != finishedState
            }
        }
    }

    private func withFoundationLock<Result>(_ body: () -> Result) -> Result {
        (field("__lock") as UnsafeMutablePointer<NSLock>?)?.pointee.withLock(body) ?? body()
    }

    /// The address of one of Operation's private properties, or nil if this Foundation has none of that name.
    private func field<Value>(_ name: String) -> UnsafeMutablePointer<Value>? {
        Self.fieldOffsets[name].map { UnsafeMutableRawPointer(mutating: address(of: self) + $0) }?
            .assumingMemoryBound(to: Value.self)
    }

    private static let fieldOffsets: [String: Int] = {
        let classFields = _EachFieldOptions(rawValue: 1)
        var offsets: [String: Int] = [:]
        _forEachField(of: Operation.self, options: classFields) { name, offset, _, _ in
            offsets[String(cString: name)] = offset
            return true
        }
        return offsets
    }()
}

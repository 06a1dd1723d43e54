// swift-format-ignore-file: AlwaysUseLowerCamelCase, TypeNamesShouldBeCapitalized

import Foundation
import Synchronization

// These are in the probe's unfair_lock.c.
@_silgen_name("oplab_unfair_lock") private func lockWord(_ word: UnsafeMutableRawPointer)
@_silgen_name("oplab_unfair_trylock") private func tryLockWord(_ word: UnsafeMutableRawPointer) -> Bool
@_silgen_name("oplab_unfair_unlock") private func unlockWord(_ word: UnsafeMutableRawPointer)

/// Stands in for Apple's lock of one word.
public struct os_unfair_lock_s: Sendable {
    private var word: UInt32 = 0

    public init() {}
}

public typealias os_unfair_lock = os_unfair_lock_s
public typealias os_unfair_lock_t = UnsafeMutablePointer<os_unfair_lock_s>

public func os_unfair_lock_lock(_ lock: os_unfair_lock_t) { lockWord(lock) }
public func os_unfair_lock_trylock(_ lock: os_unfair_lock_t) -> Bool { tryLockWord(lock) }
public func os_unfair_lock_unlock(_ lock: os_unfair_lock_t) { unlockWord(lock) }

/// Apple's deprecated spin lock. A thread that waits for it blocks here, so that oplab can tell.
public typealias OSSpinLock = Int32
public let OS_SPINLOCK_INIT: OSSpinLock = 0

public func OSSpinLockLock(_ lock: UnsafeMutablePointer<OSSpinLock>) { lockWord(lock) }
public func OSSpinLockTry(_ lock: UnsafeMutablePointer<OSSpinLock>) -> Bool { tryLockWord(lock) }
public func OSSpinLockUnlock(_ lock: UnsafeMutablePointer<OSSpinLock>) { unlockWord(lock) }

/// Stands in for Apple's lock that owns the state it protects.
public struct OSAllocatedUnfairLock<State>: @unchecked Sendable {
    private final class Storage {
        let lock = os_unfair_lock_t.allocate(capacity: 1)
        var state: State

        init(_ state: State) {
            lock.initialize(to: os_unfair_lock_s())
            self.state = state
        }

        deinit { lock.deallocate() }
    }

    private let storage: Storage

    public init(initialState: State) { storage = Storage(initialState) }
    public init(uncheckedState: State) { storage = Storage(uncheckedState) }

    public func withLock<Result>(_ body: (inout State) throws -> Result) rethrows -> Result {
        os_unfair_lock_lock(storage.lock)
        defer { os_unfair_lock_unlock(storage.lock) }
        return try body(&storage.state)
    }

    public func withLockUnchecked<Result>(_ body: (inout State) throws -> Result) rethrows -> Result {
        try withLock(body)
    }

    public func withLockIfAvailable<Result>(_ body: (inout State) throws -> Result) rethrows -> Result? {
        guard os_unfair_lock_trylock(storage.lock) else { return nil }
        defer { os_unfair_lock_unlock(storage.lock) }
        return try body(&storage.state)
    }
}

extension OSAllocatedUnfairLock where State == Void {
    public init() { self.init(initialState: ()) }

    public func lock() { os_unfair_lock_lock(storage.lock) }
    public func unlock() { os_unfair_lock_unlock(storage.lock) }
    public func lockIfAvailable() -> Bool { os_unfair_lock_trylock(storage.lock) }

    public func withLock<Result>(_ body: () throws -> Result) rethrows -> Result { try withLock { _ in try body() } }
    public func withLockUnchecked<Result>(_ body: () throws -> Result) rethrows -> Result { try withLock(body) }
}

/// The lock of each object that has been given to `objc_sync_enter`.
private let objectLocks = Mutex<[ObjectIdentifier: NSRecursiveLock]>([:])

private func lock(for object: Any) -> NSRecursiveLock {
    let identity = ObjectIdentifier(object as AnyObject)
    return objectLocks.withLock { locks in
        let lock = locks[identity] ?? NSRecursiveLock()
        locks[identity] = lock
        return lock
    }
}

/// Takes a recursive lock that belongs to the object, as Objective-C's `@synchronized` does.
@discardableResult
public func objc_sync_enter(_ object: Any) -> Int32 {
    lock(for: object).lock()
    return 0
}

@discardableResult
public func objc_sync_exit(_ object: Any) -> Int32 {
    lock(for: object).unlock()
    return 0
}

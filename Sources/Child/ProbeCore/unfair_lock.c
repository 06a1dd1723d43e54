// The lock behind the stand-in for os_unfair_lock. Like Apple's it is one word that holds its owner's thread id,
// which is also how oplab learns who holds it.
#include "internal.h"
#include <linux/futex.h>

/// Set in the word, above the owner's id, when unlocking must wake another thread.
enum { has_waiters = 1u << 31 };

/// Takes the lock if it is free. Thread Sanitizer is told, since this lock is the program's own.
static bool try_take(uint32_t *word, uint32_t flags) {
    uint32_t unlocked = 0;
    uint32_t mine = (uint32_t)syscall(SYS_gettid) | flags;
    if (!__atomic_compare_exchange_n(word, &unlocked, mine, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) return false;
    if (__tsan_acquire) __tsan_acquire(word);
    return true;
}

SWIFT_CALL bool oplab_unfair_trylock(uint32_t *word) { return try_take(word, 0); }

SWIFT_CALL void oplab_unfair_lock(uint32_t *word) {
    // A thread that has had to wait takes the lock with has_waiters set, since others may still be asleep.
    for (uint32_t flags = 0; !try_take(word, flags); flags = has_waiters) {
        uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);
        uint32_t marked = seen | has_waiters;
        if (seen && __atomic_compare_exchange_n(word, &seen, marked, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            futex_wait(word, marked);
    }
}

SWIFT_CALL void oplab_unfair_unlock(uint32_t *word) {
    if (__tsan_release) __tsan_release(word);
    if (__atomic_exchange_n(word, 0, __ATOMIC_RELEASE) & has_waiters) syscall(SYS_futex, word, FUTEX_WAKE, 1, NULL);
}

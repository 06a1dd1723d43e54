// Writing records into the shared ring, and the lock that lets one thread do so at a time.
#include "internal.h"
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/mman.h>
#include <time.h>

/// The values of a lock's word. A lock is contended if a thread may be asleep on it.
enum { lock_free, lock_taken, lock_contended };
/// The probe's locks are held briefly, so a thread tries this often before it sleeps.
enum { lock_spin_limit = 200 };
/// How long a writer sleeps before it looks again at a full ring.
enum { full_ring_pause_nanoseconds = 500000 };

WireChannel *channel;
static uint32_t ring_lock;

void futex_wait(uint32_t *word, uint32_t value) { syscall(SYS_futex, word, FUTEX_WAIT, value, NULL); }

void probe_lock(uint32_t *word) {
    this_thread.locks_held++;
    for (int spin = 0; spin < lock_spin_limit; spin++) {
        uint32_t expected = lock_free;
        if (__atomic_compare_exchange_n(word, &expected, lock_taken, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) return;
    }
    while (__atomic_exchange_n(word, lock_contended, __ATOMIC_ACQUIRE) != lock_free) futex_wait(word, lock_contended);
}

void probe_unlock(uint32_t *word) {
    if (__atomic_exchange_n(word, lock_free, __ATOMIC_RELEASE) == lock_contended)
        syscall(SYS_futex, word, FUTEX_WAKE, 1, NULL);
    if (--this_thread.locks_held == 0 && this_thread.deferred_signals) signals_deliver_deferred();
}

static int64_t monotonic_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * probe_nanoseconds_per_second + now.tv_nsec;
}

int64_t probe_now(void) { return channel && channel->start_time ? monotonic_time() - channel->start_time : 0; }

/// Runs in a forked copy of the program, which is not the one being watched.
static void leave_channel(void) {
    static WireThread unwatched;
    channel = NULL;
    this_thread.slot = &unwatched;
}

void channel_open(void) {
    void *mapped = mmap(NULL, sizeof(WireChannel), PROT_READ | PROT_WRITE, MAP_SHARED, wire_descriptor, 0);
    if (mapped == MAP_FAILED) _exit(cannot_start_status);
    close(wire_descriptor);
    channel = mapped;
    pthread_atfork(NULL, NULL, leave_channel);
}

void probe_start_clock(void) { __atomic_store_n(&channel->start_time, monotonic_time(), __ATOMIC_RELEASE); }

/// Copies bytes into the ring, padded to whole words, and returns the position after them.
static uint64_t copy_in(uint64_t position, const unsigned char *bytes, size_t length) {
    for (size_t done = 0; done < length; done += wire_word_size) {
        uint64_t word = 0;
        if (length - done >= wire_word_size) {
            __builtin_memcpy(&word, bytes + done, wire_word_size);
        } else {
            for (size_t index = done; index < length; index++) ((unsigned char *)&word)[index - done] = bytes[index];
        }
        channel->ring[position++ % wire_ring_words] = word;
    }
    return position;
}

/// Waits until oplab has read enough of the ring for this many bytes to fit.
static void wait_for_room(size_t bytes) {
    // Each look at what the other process writes moves a cache line, so the last answer serves for as long as it can.
    static uint64_t read;
    uint64_t end = channel->written + (bytes + wire_word_size - 1) / wire_word_size;
    while (end - read > wire_ring_words) {
        read = __atomic_load_n(&channel->read, __ATOMIC_ACQUIRE);
        if (end - read > wire_ring_words)
            syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = full_ring_pause_nanoseconds}, NULL);
    }
}

void probe_emit(WireRecord record, const void *text, size_t length) {
    if (!channel) return;
    int saved_errno = errno;
    WireThread *thread = probe_thread();
    record.text_length = length < wire_text_limit ? (uint16_t)length : wire_text_limit;
    record.thread = thread->number;
    if (!record.place) record.place = thread->place;
    probe_lock(&ring_lock);
    wait_for_room(sizeof record + record.text_length);
    // The time is read under the lock, so that the ring is in order of time.
    record.time = probe_now();
    uint64_t position = copy_in(channel->written, (const unsigned char *)&record, sizeof record);
    __atomic_store_n(&channel->written, copy_in(position, text, record.text_length), __ATOMIC_RELEASE);
    probe_unlock(&ring_lock);
    errno = saved_errno;
}

// Stands in front of the calls that block, to record what a thread waits for. oplab asks the kernel if it is blocked.
#include "internal.h"
#include <pthread.h>

/// Makes `call` with the thread marked as waiting, and gives its result.
#define WAITING(kind, target, is_timed, call) ({ \
    ProbeWait previous = probe_wait_begin(kind, (int64_t)(target), is_timed); \
    __auto_type result = call; \
    probe_wait_end(previous); \
    result; \
})

void probe_note_time_limit(WireWait kind, double seconds) {
    static int is_asked_for = -1;
    if (is_asked_for < 0) is_asked_for = getenv("OPLAB_REPORT_LIMITS") != NULL;
    if (seconds >= probe_endless_seconds || this_thread.local.context.in_foundation) return;
    int64_t left = seconds > 0 ? (int64_t)(seconds * probe_nanoseconds_per_second) : 0;
    probe_thread()->wakes_at = probe_now() + left;
    probe_thread()->wakes_by_timeout = kind != WireWaitRunLoop;
    if (is_asked_for) probe_emit((WireRecord){.kind = WireKindTimeLimit, .payload.waiting = {kind, left}}, NULL, 0);
}

void probe_note_wait_end(WireWait kind, bool has_expired) {
    probe_thread()->wakes_by_timeout = false;
    if (!has_expired) return threads_report_wait(kind);
    if (!stops_is_holding() || this_thread.has_reported_expiry) return;
    this_thread.has_reported_expiry = true;
    probe_emit((WireRecord){.kind = WireKindWaitExpired, .payload.waiting = {kind}}, NULL, 0);
}

/// Reports a wait's time limit if it has one, and returns whether it has.
static bool note_deadline(WireWait kind, uint64_t until) {
    if (until == time_forever) return false;
    probe_note_time_limit(kind, (double)(due_time(until) - probe_now()) / probe_nanoseconds_per_second);
    return true;
}

/// The size of the table of signals. It is a prime, so that aligned addresses spread over the table.
enum { signal_count = 251 };
/// When each semaphore was last signalled and by which thread, and when by any other. Two may share an entry.
static struct Signals { uint32_t thread; int64_t time, earlier_time; } signals[signal_count];
static uint32_t signals_lock;

long dispatch_semaphore_signal(void *semaphore) {
    uint32_t thread = this_thread.slot ? this_thread.slot->number : 0;
    struct Signals *entry = &signals[(uintptr_t)semaphore % signal_count];
    probe_lock(&signals_lock);
    *entry = (struct Signals){thread, probe_now(), entry->thread == thread ? entry->earlier_time : entry->time};
    probe_unlock(&signals_lock);
    long has_woken = REAL(dispatch_semaphore_signal)(semaphore);
    if (has_woken) stops_note_waking();
    return has_woken;
}

/// Whether another thread has signalled since this one started work. If none has, the semaphore served only as a lock.
static bool was_signalled_by_another(void *semaphore) {
    probe_lock(&signals_lock);
    struct Signals entry = signals[(uintptr_t)semaphore % signal_count];
    probe_unlock(&signals_lock);
    return (entry.thread == probe_thread()->number ? entry.earlier_time : entry.time) >= this_thread.first_start_time;
}

long dispatch_semaphore_wait(void *semaphore, uint64_t until) {
    bool is_timed = note_deadline(WireWaitSemaphore, until);
    long has_expired = WAITING(WireWaitSemaphore, semaphore, is_timed, REAL(dispatch_semaphore_wait)(semaphore, until));
    if (has_expired || was_signalled_by_another(semaphore)) probe_note_wait_end(WireWaitSemaphore, has_expired);
    return has_expired;
}

/// Waits for a group. In a scheduled program, the real time that `wait` goes by may run out before the program's does.
static long wait_for_group(long (*wait)(void *, uint64_t), void *group, uint64_t until) {
    bool is_timed = note_deadline(WireWaitGroup, until);
    ProbeWait previous = probe_wait_begin(WireWaitGroup, (int64_t)group, is_timed);
    long has_expired = is_timed && is_scheduled()
        ? !deadlines_keep_trying(due_time(until), ^{ return (bool)(wait(group, until) == 0); })
        : wait(group, until);
    probe_wait_end(previous);
    probe_note_wait_end(WireWaitGroup, has_expired);
    return has_expired;
}

long dispatch_group_wait(void *group, uint64_t until) { return wait_for_group(REAL(dispatch_group_wait), group, until); }

// A DispatchWorkItem's wait() is a wait for a group of one.
long dispatch_block_wait(void *block, uint64_t until) { return wait_for_group(REAL(dispatch_block_wait), block, until); }

// The linker sends the program's calls of pthread_join and pthread_cond_wait here.
int __wrap_pthread_join(pthread_t thread, void **result) {
    threads_report_wait(WireWaitCondition);
    return pthread_join(thread, result);
}

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    threads_report_wait(WireWaitCondition);
    return pthread_cond_wait(condition, mutex);
}

/// Marks the caller as waiting for the queue, and whichever thread runs the block as being inside it.
static void run_sync(void (*real)(void *, Block), void *queue, Block block) {
    if (!channel) return real(queue, block);
    ProbeWait previous = probe_wait_begin(WireWaitSync, queue_identity(queue), false);
    ProbeContext context = this_thread.local.context;
    // For the main queue the block runs on another thread than this one.
    real(queue, ^{
        WireThread *runner = probe_thread();
        ProbeContext outer = this_thread.local.context;
        ProbeWait wait = probe_wait_begin(WireWaitNothing, 0, false);
        int depth = this_thread.sync_depth++;
        if (depth < wire_sync_limit) runner->sync_queues[depth] = queue_identity(queue);
        probe_set_context(context);
        block();
        probe_set_context(outer);
        if (depth < wire_sync_limit) runner->sync_queues[depth] = 0;
        this_thread.sync_depth--;
        probe_wait_end(wait);
    });
    probe_wait_end(previous);
}

void dispatch_sync(void *queue, Block block) { run_sync(REAL(dispatch_sync), queue, block); }

void dispatch_barrier_sync(void *queue, Block block) { run_sync(REAL(dispatch_barrier_sync), queue, block); }

void CFRunLoopRun(void) {
    ProbeWait previous = probe_wait_begin(WireWaitRunLoop, 0, false);
    REAL(CFRunLoopRun)();
    probe_wait_end(previous);
}

int32_t CFRunLoopRunInMode(void *mode, double seconds, unsigned char returns_early) {
    bool is_timed = seconds < probe_endless_seconds;
    // Keeps the target that an enclosing RunLoop method set, since only that method knows whether it will return.
    WireThread *thread = probe_thread();
    int64_t target = returns_early ? wire_one_turn : 0;
    if (thread->wait == WireWaitRunLoop) target = thread->wait_target;
    return WAITING(WireWaitRunLoop, target, is_timed, REAL(CFRunLoopRunInMode)(mode, seconds, returns_early));
}

// Announces the program's last line, since dispatch_main never returns.
void dispatch_main(void) {
    this_thread.innermost.place = 0;
    this_thread.depth = 0;
    this_thread.base = 0;
    thread_update_place();
    probe_wait_begin(WireWaitRunLoop, 0, false);
    emit_kind(WireKindLastLine);
    REAL(dispatch_main)();
}

// Stands in front of the calls that block, to record what a thread waits for. oplab asks the kernel if it is blocked.
#include "internal.h"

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
    if (!is_asked_for || seconds >= probe_endless_seconds || this_thread.local.context.in_foundation) return;
    int64_t left = seconds > 0 ? (int64_t)(seconds * probe_nanoseconds_per_second) : 0;
    probe_emit((WireRecord){.kind = WireKindTimeLimit, .payload.waiting = {kind, left}}, NULL, 0);
}

/// Reports a wait's time limit if it has one, and returns whether it has.
static bool note_deadline(WireWait kind, uint64_t until) {
    if (until == time_forever) return false;
    probe_note_time_limit(kind, (double)(due_time(until) - probe_now()) / probe_nanoseconds_per_second);
    return true;
}

long dispatch_semaphore_wait(void *semaphore, uint64_t until) {
    bool is_timed = note_deadline(WireWaitSemaphore, until);
    return WAITING(WireWaitSemaphore, semaphore, is_timed, REAL(dispatch_semaphore_wait)(semaphore, until));
}

long dispatch_group_wait(void *group, uint64_t until) {
    bool is_timed = note_deadline(WireWaitGroup, until);
    return WAITING(WireWaitGroup, group, is_timed, REAL(dispatch_group_wait)(group, until));
}

// A DispatchWorkItem's wait() is a wait for a group of one.
long dispatch_block_wait(Block block, uint64_t until) {
    bool is_timed = note_deadline(WireWaitGroup, until);
    return WAITING(WireWaitGroup, block, is_timed, REAL(dispatch_block_wait)(block, until));
}

/// Marks the caller as waiting for the queue, and whichever thread runs the block as holding it.
static void run_sync(void (*real)(void *, Block), void *queue, Block block) {
    if (!channel) return real(queue, block);
    ProbeWait previous = probe_wait_begin(WireWaitSync, queue_identity(queue), false);
    ProbeContext context = this_thread.local.context;
    bool is_serial = queue_is_serial(queue);
    // For the main queue the block runs on another thread than this one.
    real(queue, ^{
        WireThread *runner = probe_thread();
        ProbeContext outer = this_thread.local.context;
        int64_t outer_queue = runner->sync_queue;
        ProbeWait wait = probe_wait_begin(WireWaitNothing, 0, false);
        if (is_serial) runner->sync_queue = queue_identity(queue);
        probe_set_context(context);
        block();
        probe_set_context(outer);
        runner->sync_queue = outer_queue;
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

// Announces the program's last line, since dispatch_main never returns. Top-level code that awaits is the exception:
// the main thread parks here from the start, and that code announces its last line itself.
void dispatch_main(void) {
    this_thread.innermost = 0;
    this_thread.depth = 0;
    this_thread.base = 0;
    thread_update_place();
    probe_wait_begin(WireWaitRunLoop, 0, false);
    if (!getenv("OPLAB_AWAITS")) emit_kind(WireKindLastLine);
    REAL(dispatch_main)();
}

// Names what a thread is waiting for. Whether it really is blocked, oplab asks the kernel.
#include "internal.h"
#include <spawn.h>

#define WAITING(kind, target, is_timed, call) ({ \
    ProbeWait previous = probe_wait_begin(kind, (int64_t)(target), is_timed); \
    __auto_type result = call; \
    probe_wait_end(previous); \
    result; \
})

long dispatch_semaphore_wait(void *semaphore, uint64_t until) {
    return WAITING(WireWaitSemaphore, semaphore, until != UINT64_MAX, REAL(dispatch_semaphore_wait)(semaphore, until));
}

long dispatch_group_wait(void *group, uint64_t until) {
    return WAITING(WireWaitGroup, group, until != UINT64_MAX, REAL(dispatch_group_wait)(group, until));
}

static void synchronously(void (*real)(void *, Block), void *queue, Block block) {
    if (!channel) return real(queue, block);
    ProbeWait previous = probe_wait_begin(WireWaitSync, queue_identity(queue), false);
    ProbeContext context = thread_state.local.context;
    bool is_serial = queue_is_serial(queue);
    // For the main queue the block runs on another thread than this one.
    real(queue, ^{
        WireThread *runner = probe_thread();
        ProbeContext outer = thread_state.local.context;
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

void dispatch_sync(void *queue, Block block) { synchronously(REAL(dispatch_sync), queue, block); }

void dispatch_barrier_sync(void *queue, Block block) { synchronously(REAL(dispatch_barrier_sync), queue, block); }

void CFRunLoopRun(void) { WAITING(WireWaitRunLoop, 0, false, (REAL(CFRunLoopRun)(), 0)); }

int32_t CFRunLoopRunInMode(void *mode, double seconds, unsigned char returns_early) {
    return WAITING(WireWaitRunLoop, 0, seconds < 1e8, REAL(CFRunLoopRunInMode)(mode, seconds, returns_early));
}

// Top-level code that awaits is parked here from its start, and says itself when its last line has run.
void dispatch_main(void) {
    thread_state.depth = thread_state.base = 0;
    thread_update_place();
    probe_wait_begin(WireWaitRunLoop, 0, false);
    if (!getenv("OPLAB_AWAITS")) emit_kind(WireKindLastLine);
    REAL(dispatch_main)();
}

// Grading skips the sleeps of the first file, the learner's, so that no answer is right by timing alone.
bool probe_note_sleep(double seconds) {
    int64_t length = seconds < 1e9 ? (int64_t)(seconds * 1e9) : INT64_MAX;
    WireRecord record = {.kind = WireKindSleep, .op = thread_state.local.context.op, .payload.sleep_nanoseconds = length};
    probe_emit(record, NULL, 0);
    uint32_t place = probe_thread()->place;
    return !(place && place >> wire_line_bits == 0 && getenv("OPLAB_SKIP_SLEEPS"));
}

unsigned __wrap_sleep(unsigned seconds) {
    return probe_note_sleep(seconds) ? REAL(sleep)(seconds) : 0;
}

int __wrap_usleep(useconds_t microseconds) {
    return probe_note_sleep(microseconds / 1e6) ? REAL(usleep)(microseconds) : 0;
}

// Foundation.Process would take its child out of the process group that oplab cleans up.
int posix_spawnattr_setflags(posix_spawnattr_t *attributes, short flags) {
    emit_kind(WireKindOutside);
    return REAL(posix_spawnattr_setflags)(attributes, flags & ~POSIX_SPAWN_SETPGROUP);
}

void dispatch_read(int descriptor, size_t length, void *queue, void *handler) {
    emit_kind(WireKindOutside);
    REAL(dispatch_read)(descriptor, length, queue, handler);
}

void dispatch_write(int descriptor, void *data, void *queue, void *handler) {
    emit_kind(WireKindOutside);
    REAL(dispatch_write)(descriptor, data, queue, handler);
}

void dispatch_io_read(void *io, off_t offset, size_t length, void *queue, void *handler) {
    emit_kind(WireKindOutside);
    REAL(dispatch_io_read)(io, offset, length, queue, handler);
}

void dispatch_io_write(void *io, off_t offset, void *data, void *queue, void *handler) {
    emit_kind(WireKindOutside);
    REAL(dispatch_io_write)(io, offset, data, queue, handler);
}

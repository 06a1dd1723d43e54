// The life of one piece of scheduled work: scheduled, begun, ended or dropped.
#include "internal.h"
#include <time.h>

extern char _dispatch_main_q[];
// libdispatch publishes its layout for debuggers. Only the first fields are needed.
extern const struct {
    uint16_t version, label, label_size, flags, flags_size, serial_number, serial_number_size, width, width_size;
} dispatch_queue_offsets;

static int64_t works_scheduled;

int64_t queue_identity(const void *queue) { return queue == _dispatch_main_q ? wire_main_queue : (int64_t)queue; }

bool queue_is_serial(const void *queue) {
    if (!queue) return false;
    if (queue == _dispatch_main_q) return true;
    uint16_t width = *(const uint16_t *)((const char *)queue + dispatch_queue_offsets.width);
    return width == 1;
}

// The top two bits of a dispatch time choose its clock; a wall time is stored negated.
int64_t due_time(uint64_t when) {
    if (when == UINT64_MAX) return INT64_MAX;
    if (when == 0 || when == UINT64_MAX - 1) return probe_now();
    clockid_t clock = when >> 62 == 3 ? CLOCK_REALTIME : when >> 63 ? CLOCK_BOOTTIME : CLOCK_MONOTONIC;
    int64_t value = clock == CLOCK_REALTIME ? -(int64_t)when : (int64_t)(when & INT64_MAX);
    struct timespec now;
    clock_gettime(clock, &now);
    int64_t delay = value - (now.tv_sec * 1000000000LL + now.tv_nsec);
    return probe_now() + (delay > 0 ? delay : 0);
}

ProbeWork probe_work_schedule(WireSchedule schedule, const void *queue) {
    ProbeContext context = thread_state.local.context;
    bool in_network = probe_is_network_code();
    bool is_library = context.in_foundation || in_network;
    ProbeWork work = {
        __atomic_add_fetch(&works_scheduled, 1, __ATOMIC_RELAXED),
        {.op = is_library ? 0 : context.op, .in_network = in_network},
    };
    schedule.id = work.id;
    schedule.queue = queue_identity(queue);
    schedule.queue_is_serial = queue_is_serial(queue);
    schedule.is_library = is_library;
    probe_emit((WireRecord){.kind = WireKindScheduled, .op = work.context.op, .payload.schedule = schedule}, NULL, 0);
    return work;
}

ProbeFrame probe_work_begin(ProbeWork work) {
    ProbeFrame frame = {
        thread_state.local.context, probe_wait_begin(WireWaitNothing, 0, false), thread_state.base,
        thread_state.local.quiet,
    };
    thread_state.base = thread_state.depth;
    thread_state.works_running++;
    thread_state.local.quiet = false;
    thread_update_place();
    probe_set_context(work.context);
    emit_work(WireKindBegan, work.id);
    return frame;
}

void probe_work_end(ProbeWork work, ProbeFrame frame) {
    statements_leave();
    if (work.context.in_network) network_close_finished_tasks();
    emit_work(WireKindEnded, work.id);
    thread_state.base = frame.base;
    thread_state.works_running--;
    thread_state.local.quiet = frame.was_quiet;
    thread_update_place();
    probe_set_context(frame.context);
    probe_wait_end(frame.wait);
}

void probe_work_drop(ProbeWork work) { emit_work(WireKindDropped, work.id); }

void run_block(ProbeWork work, Block block) {
    ProbeFrame frame = probe_work_begin(work);
    block();
    probe_work_end(work, frame);
}

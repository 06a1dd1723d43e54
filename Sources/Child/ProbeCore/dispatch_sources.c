// Follows dispatch sources. One counts as scheduled work while it is resumed, uncancelled and, for a timer, set.
#include "internal.h"

extern char _dispatch_source_type_timer[];
void *dispatch_get_context(void *object);

typedef struct Source {
    struct Source *next;
    void *object, *queue;
    bool is_timer, is_network, is_active, is_cancelled, is_set, has_cancel_handler, is_task_sleep;
    int suspensions;
    int64_t due, interval;
    ProbeContext context;
    ProbeWork work, cancel_work;
} Source;

enum { bucket_count = 1024 };
// A Source outlives its entry here, because a handler may still be on its way.
static Source *buckets[bucket_count];
static uint32_t sources_lock;

static Source **link_to(void *object) {
    Source **link = &buckets[((uintptr_t)object >> 4) % bucket_count];
    while (*link && (*link)->object != object) link = &(*link)->next;
    return link;
}

static Source *find(void *object) {
    if (!channel || thread_state.inside_dispatch) return NULL;
    probe_lock(&sources_lock);
    Source *source = *link_to(object);
    probe_unlock(&sources_lock);
    return source;
}

// Applies a change, and replaces the source's pending work to match. The new work is announced first, so that
// there is no moment at which nothing seems to be pending.
static void change(void *object, void (^apply)(Source *)) {
    Source *source = find(object);
    if (!source) return;
    probe_lock(&sources_lock);
    apply(source);
    ProbeWork old = source->work;
    source->work = (ProbeWork){0};
    bool is_armed = source->is_active && !source->suspensions && !source->is_cancelled;
    if (is_armed && !source->is_network && (source->is_set || !source->is_timer)) {
        WireSchedule schedule = {
            .via = source->is_timer ? WireViaTimer : WireViaSource,
            .due = source->due,
            .interval = source->interval,
            .repeats = source->interval || !source->is_timer,
        };
        source->work = probe_work_schedule(schedule, source->queue);
        if (source->is_task_sleep) task_sleeps(source->work);
    }
    if (old.id) probe_work_drop(old);
    probe_unlock(&sources_lock);
}

// The thread pool makes a timer to watch itself, and a run loop one for its deadline, which is a timed wait already.
static bool is_made_for_program(void) {
    WireThread *thread = thread_state.slot;
    if (!thread || thread->wait == WireWaitRunLoop) return false;
    return thread->number == wire_main_thread || thread_state.works_running || thread_state.depth;
}

void *dispatch_source_create(void *type, uintptr_t handle, unsigned long mask, void *queue) {
    void *object = REAL(dispatch_source_create)(type, handle, mask, queue);
    if (!object || !channel || thread_state.inside_dispatch || !is_made_for_program()) return object;
    Source *source = malloc(sizeof *source);
    *source = (Source){
        .object = object, .queue = queue, .is_timer = type == _dispatch_source_type_timer,
        .is_network = probe_is_network_code(), .context = thread_state.local.context,
    };
    probe_lock(&sources_lock);
    Source **link = link_to(object);
    source->next = *link ? (*link)->next : NULL;
    *link = source;
    probe_unlock(&sources_lock);
    return object;
}

void dispatch_source_set_timer(void *object, uint64_t start, uint64_t interval, uint64_t leeway) {
    change(object, ^(Source *source) {
        source->due = due_time(start);
        source->is_set = source->due != INT64_MAX;
        source->interval = interval < INT64_MAX / 2 ? (int64_t)(interval ? interval : 1) : 0;
    });
    REAL(dispatch_source_set_timer)(object, start, interval, leeway);
}

static void fire(Source *source, Block handler) {
    probe_lock(&sources_lock);
    ProbeWork work = source->work;
    if (source->is_timer && !source->interval) {
        source->is_set = false;
        source->work = (ProbeWork){0};
    }
    probe_unlock(&sources_lock);
    if (!work.id) {
        ProbeContext outer = thread_state.local.context;
        thread_state.local.context = (ProbeContext){.op = source->context.op, .in_network = source->is_network};
        work = probe_work_schedule((WireSchedule){.via = WireViaAsync}, source->queue);
        thread_state.local.context = outer;
    }
    run_block(work, handler);
}

void dispatch_source_set_event_handler(void *object, Block handler) {
    Source *source = handler ? find(object) : NULL;
    REAL(dispatch_source_set_event_handler)(object, source ? ^{ fire(source, handler); } : handler);
}

void dispatch_source_set_event_handler_f(void *object, Function handler) {
    if (!handler || !find(object)) return REAL(dispatch_source_set_event_handler_f)(object, handler);
    Source *source = find(object);
    source->is_task_sleep = true;  // Only the concurrency runtime gives a source a function.
    REAL(dispatch_source_set_event_handler)(object, ^{ fire(source, ^{ handler(dispatch_get_context(object)); }); });
}

void dispatch_source_set_cancel_handler(void *object, Block handler) {
    Source *source = find(object);
    if (source) source->has_cancel_handler = handler != NULL;
    if (!source || !handler) return REAL(dispatch_source_set_cancel_handler)(object, handler);
    REAL(dispatch_source_set_cancel_handler)(object, ^{
        if (source->cancel_work.id) run_block(source->cancel_work, handler);
        else handler();
    });
}

void dispatch_source_cancel(void *object) {
    change(object, ^(Source *source) {
        if (source->has_cancel_handler && !source->is_cancelled && source->is_active && !source->suspensions)
            source->cancel_work = probe_work_schedule((WireSchedule){.via = WireViaAsync}, source->queue);
        source->is_cancelled = true;
    });
    REAL(dispatch_source_cancel)(object);
}

void dispatch_activate(void *object) {
    change(object, ^(Source *source) { source->is_active = true; });
    REAL(dispatch_activate)(object);
}

void dispatch_resume(void *object) {
    change(object, ^(Source *source) {
        if (source->suspensions) source->suspensions--;
        else source->is_active = true;
    });
    REAL(dispatch_resume)(object);
}

void dispatch_suspend(void *object) {
    change(object, ^(Source *source) { source->suspensions++; });
    REAL(dispatch_suspend)(object);
}

// Swift holds one reference, and a source that loses it never fires again.
void dispatch_release(void *object) {
    change(object, ^(Source *source) {
        source->is_cancelled = true;
        *link_to(object) = source->next;
    });
    REAL(dispatch_release)(object);
}

// Tracks when Swift's tasks start, sleep and wake. This is off under Thread Sanitizer, where plain blocks arrive by
// the same calls as tasks and cannot be told from them.
#include "internal.h"

SWIFT_CALL void *swift_task_getCurrent(void);

/// What swift_task_create returns.
typedef struct { void *task, *context; } NewTask;
static __thread bool is_creating_task;

SWIFT_CALL NewTask swift_task_create(size_t flags, void *options, void *result_type, void *entry, void *context) {
    is_creating_task = true;
    NewTask task = REAL(swift_task_create)(flags, options, result_type, entry, context);
    is_creating_task = false;
    return task;
}

bool task_is_resuming(void) { return !is_creating_task && !__tsan_acquire; }

/// The size of the table of sleeping tasks. It is a prime, so that aligned addresses spread over the table.
enum { sleeper_count = 509 };
/// The timer of each sleeping task. A cancelled Task.sleep leaves its timer armed, and the only sign of that is the
/// task waking first. When two tasks share an entry, the run just waits for the earlier one's timer.
static struct Sleeper { void *task; ProbeWork timer; } sleepers[sleeper_count];
static uint32_t sleepers_lock;

void task_sleeps(ProbeWork timer) {
    void *task = __tsan_acquire ? NULL : swift_task_getCurrent();
    if (!task) return;
    probe_lock(&sleepers_lock);
    sleepers[(uintptr_t)task % sleeper_count] = (struct Sleeper){task, timer};
    probe_unlock(&sleepers_lock);
}

void task_wakes(void *task) {
    probe_lock(&sleepers_lock);
    struct Sleeper *sleeper = &sleepers[(uintptr_t)task % sleeper_count];
    if (task && sleeper->task == task) {
        probe_work_drop(sleeper->timer);
        sleeper->task = NULL;
    }
    probe_unlock(&sleepers_lock);
}

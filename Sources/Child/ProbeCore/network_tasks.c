// Keeps each URLSession task as pending work until it completes. A session's sockets and timers stay open afterwards,
// so they cannot show whether anything is still to come.
#include "internal.h"

void *swift_retain(const void *object);
void swift_release(const void *object);

/// A URLSessionTask that has been resumed and has not been seen to complete.
typedef struct OpenTask {
    struct OpenTask *next;
    const void *object;
    ProbeWork work;
    bool has_begun;
} OpenTask;

/// URLSessionTask.State has four cases, so only two bits of it are defined.
enum { task_state_mask = 3, task_state_canceling = 2, task_state_completed = 3 };

/// The tasks that are open, newest first.
static OpenTask *open_tasks;
static uint32_t tasks_lock;
/// The getter of URLSessionTask.state.
static SWIFT_CALL uint8_t (*task_state)(SWIFT_SELF const void *);

const void *network_find_task_state(void) {
    task_state = probe_symbol("$s20FoundationNetworking14URLSessionTaskC5stateAC5StateOvg");
    return task_state;
}

SWIFT_CALL uint8_t network_read_task_state(SWIFT_SELF const void *object) {
    if (!probe_thread()->place) this_thread.answered_task = object;
    return task_state(object);
}

void network_open_task(const void *object, ProbeWork work) {
    OpenTask *task = malloc(sizeof *task);
    *task = (OpenTask){.object = swift_retain(object), .work = work};
    probe_lock(&tasks_lock);
    task->next = open_tasks;
    open_tasks = task;
    probe_unlock(&tasks_lock);
}

void network_handler_began(void) {
    const void *object = this_thread.answered_task;
    if (!object) return;
    this_thread.answered_task = NULL;
    bool is_cancelled = (task_state(object) & task_state_mask) == task_state_canceling;
    probe_lock(&tasks_lock);
    for (OpenTask *task = open_tasks; task; task = task->next) {
        if (task->object != object || task->has_begun) continue;
        task->has_begun = true;
        probe_set_context((ProbeContext){.op = task->work.context.op, .in_network = true});
        emit_work(is_cancelled ? WireKindDropped : WireKindBegan, task->work.id);
    }
    probe_unlock(&tasks_lock);
}

/// Removes the completed tasks from the open ones, and returns them as a list.
static OpenTask *take_completed_tasks(void) {
    OpenTask *closed = NULL;
    probe_lock(&tasks_lock);
    for (OpenTask **link = &open_tasks; *link;) {
        OpenTask *task = *link;
        if ((task_state(task->object) & task_state_mask) != task_state_completed) {
            link = &task->next;
            continue;
        }
        *link = task->next;
        task->next = closed;
        closed = task;
    }
    probe_unlock(&tasks_lock);
    return closed;
}

void network_close_finished_tasks(void) {
    for (OpenTask *task = take_completed_tasks(), *next; task; task = next) {
        next = task->next;
        if (!task->has_begun) emit_work(WireKindBegan, task->work.id);
        emit_work(WireKindEnded, task->work.id);
        swift_release(task->object);
        free(task);
    }
}

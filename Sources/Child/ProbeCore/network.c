// Counts URLSession's tasks as pending work. Its sockets and timers stay open afterwards, so they say nothing.
// FoundationNetworking is slow to load, so it is looked up by name and only in programs that brought it.
#include "internal.h"
#include <execinfo.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

void *swift_retain(const void *object);
void swift_release(const void *object);

typedef struct Task { struct Task *next; const void *object; ProbeWork work; bool has_begun; } Task;

enum { task_state_completed = 3 };
static Task *open_tasks;
static uint32_t tasks_lock;
static const void *real_resume;
static SWIFT_CALL uint8_t (*task_state)(SWIFT_SELF const void *);

typedef struct { uintptr_t start, end; } Extent;
static Extent network_code, program_code;
static __thread bool is_resuming;

static int find_extents(struct dl_phdr_info *library, size_t size, void *unused) {
    Extent *extent = strstr(library->dlpi_name, "/libFoundationNetworking.so") ? &network_code
                     : strstr(library->dlpi_name, "/program.so")               ? &program_code : NULL;
    for (int index = 0; extent && index < library->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[index];
        uintptr_t start = library->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) *extent = (Extent){start, start + segment->p_memsz};
    }
    return 0;
}

bool probe_is_network_code(void) {
    if (!network_code.end || is_resuming) return false;
    if (thread_state.local.context.in_network && thread_state.depth == thread_state.base) return true;
    void *callers[24];
    for (int index = 0, count = backtrace(callers, 24); index < count; index++) {
        uintptr_t caller = (uintptr_t)callers[index];
        if (caller >= network_code.start && caller < network_code.end) return true;
        if (caller >= program_code.start && caller < program_code.end) break;
    }
    return false;
}

static SWIFT_CALL void resume(SWIFT_SELF const void *object) {
    Task *task = malloc(sizeof *task);
    // URLSession's async methods resume the task themselves, and it is the program's work all the same.
    is_resuming = true;
    *task = (Task){.object = swift_retain(object), .work = probe_work_schedule((WireSchedule){.via = WireViaNetwork}, NULL)};
    is_resuming = false;
    probe_lock(&tasks_lock);
    task->next = open_tasks;
    open_tasks = task;
    probe_unlock(&tasks_lock);
    probe_call(real_resume, object);
    network_close_finished_tasks();
}

// Which task a handler belongs to cannot be seen, so every open one gets the benefit of the doubt.
void network_handler_began(void) {
    probe_lock(&tasks_lock);
    for (Task *task = open_tasks; task && !task->has_begun; task = task->next) {
        task->has_begun = true;
        emit_work(WireKindDue, task->work.id);
    }
    probe_unlock(&tasks_lock);
}

void network_close_finished_tasks(void) {
    Task *closed = NULL;
    probe_lock(&tasks_lock);
    for (Task **link = &open_tasks; *link;) {
        Task *task = *link;
        if ((task_state(task->object) & 3) != task_state_completed) {
            link = &task->next;
            continue;
        }
        *link = task->next;
        task->next = closed;
        closed = task;
    }
    probe_unlock(&tasks_lock);
    for (Task *task = closed, *next; task; task = next) {
        next = task->next;
        emit_work(WireKindBegan, task->work.id);
        emit_work(WireKindEnded, task->work.id);
        swift_release(task->object);
        free(task);
    }
}

// The program's own link sends direct calls of resume() here.
SWIFT_CALL void wrapped_resume(SWIFT_SELF const void *object) __asm__("__wrap_$s20FoundationNetworking14URLSessionTaskC6resumeyyF");
SWIFT_CALL void wrapped_resume(SWIFT_SELF const void *object) { resume(object); }

void network_install(void) {
    real_resume = probe_symbol("$s20FoundationNetworking14URLSessionTaskC6resumeyyF");
    task_state = probe_symbol("$s20FoundationNetworking14URLSessionTaskC5stateAC5StateOvg");
    if (!real_resume || !task_state) return;
    dl_iterate_phdr(find_extents, NULL);
    const char *classes[] = {"14URLSessionTask", "18URLSessionDataTask", "20URLSessionUploadTask",
                             "22URLSessionDownloadTask", "23URLSessionWebSocketTask"};
    for (size_t index = 0; index < sizeof classes / sizeof *classes; index++) {
        char name[80];
        snprintf(name, sizeof name, "$s20FoundationNetworking%sCMa", classes[index]);
        SWIFT_CALL const void *(*metadata)(uintptr_t) = probe_symbol(name);
        const void *type = metadata ? metadata(0) : NULL;
        long slot = type ? probe_method_slot(type, real_resume) : -1;
        if (slot >= 0) probe_set_method(type, slot, resume);
        else if (index == 0) emit_kind(WireKindOutside);
    }
}

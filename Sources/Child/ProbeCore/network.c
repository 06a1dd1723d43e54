// Counts URLSession's tasks as pending work. Its sockets and timers stay open afterwards, so they say nothing.
// FoundationNetworking is slow to load, so it is looked up by name and only in programs that brought it.
#include "internal.h"
#include <execinfo.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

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
enum { task_state_mask = 3, task_state_completed = 3 };
/// How many callers to search for URLSession's code.
enum { caller_search_depth = 24 };

/// Newest first.
static OpenTask *open_tasks;
static uint32_t tasks_lock;
/// Foundation's resume() and the getter of `state`.
static const void *real_resume;
static SWIFT_CALL uint8_t (*task_state)(SWIFT_SELF const void *);

/// Where a library's machine code lies in memory.
typedef struct { uintptr_t start, end; } CodeRange;
static CodeRange network_code;
/// Typed Swift is a library for each input, and there are no more of those than a place can number.
static CodeRange program_code[1 << (32 - wire_line_bits)];
static int program_count;
/// Set while a task is announced. It is the program's work even when one of URLSession's async methods resumes it.
static __thread bool is_resuming;

static CodeRange code_range(const struct dl_phdr_info *library) {
    for (int index = 0; index < library->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[index];
        uintptr_t start = library->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X)) return (CodeRange){start, start + segment->p_memsz};
    }
    return (CodeRange){0};
}

/// Called for each library in the order of loading, to fill in the ranges. It counts the program's in `count`.
static int find_code_ranges(struct dl_phdr_info *library, size_t size, void *count) {
    if (strstr(library->dlpi_name, "/libFoundationNetworking.so")) network_code = code_range(library);
    else if (strstr(library->dlpi_name, "/program.so")) program_code[(*(int *)count)++] = code_range(library);
    return *(int *)count == sizeof program_code / sizeof *program_code;
}

static bool is_program_code(uintptr_t address) {
    for (int index = __atomic_load_n(&program_count, __ATOMIC_ACQUIRE) - 1; index >= 0; index--)
        if (address >= program_code[index].start && address < program_code[index].end) return true;
    return false;
}

bool probe_is_network_code(void) {
    if (!network_code.end || is_resuming) return false;
    statements_settle();
    if (this_thread.local.context.in_network && this_thread.depth == this_thread.base) return true;
    // The nearest caller that is either URLSession's or the program's decides.
    void *callers[caller_search_depth];
    for (int index = 0, count = backtrace(callers, caller_search_depth); index < count; index++) {
        uintptr_t caller = (uintptr_t)callers[index];
        if (caller >= network_code.start && caller < network_code.end) return true;
        if (is_program_code(caller)) break;
    }
    return false;
}

/// Stands in for URLSessionTask.resume().
static SWIFT_CALL void resume(SWIFT_SELF const void *object) {
    OpenTask *task = malloc(sizeof *task);
    is_resuming = true;
    *task = (OpenTask){
        .object = swift_retain(object),
        .work = probe_work_schedule((WireSchedule){.via = WireViaNetwork}, NULL),
    };
    is_resuming = false;
    probe_lock(&tasks_lock);
    task->next = open_tasks;
    open_tasks = task;
    probe_unlock(&tasks_lock);
    probe_call(real_resume, object);
    network_close_finished_tasks();
}

// The probe cannot tell which task a handler belongs to, so it counts every open task as begun.
void network_handler_began(void) {
    probe_lock(&tasks_lock);
    for (OpenTask *task = open_tasks; task && !task->has_begun; task = task->next) {
        task->has_begun = true;
        emit_work(WireKindDue, task->work.id);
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
        emit_work(WireKindBegan, task->work.id);
        emit_work(WireKindEnded, task->work.id);
        swift_release(task->object);
        free(task);
    }
}

// The program's own link sends direct calls of resume() here.
SWIFT_CALL void wrapped_resume(SWIFT_SELF const void *object)
    __asm__("__wrap_$s20FoundationNetworking14URLSessionTaskC6resumeyyF");
SWIFT_CALL void wrapped_resume(SWIFT_SELF const void *object) { resume(object); }

void network_install(void) {
    bool has_hooks = real_resume && task_state;
    real_resume = probe_symbol("$s20FoundationNetworking14URLSessionTaskC6resumeyyF");
    task_state = probe_symbol("$s20FoundationNetworking14URLSessionTaskC5stateAC5StateOvg");
    if (!real_resume || !task_state) return;
    int count = 0;
    dl_iterate_phdr(find_code_ranges, &count);
    __atomic_store_n(&program_count, count, __ATOMIC_RELEASE);
    if (has_hooks) return;
    // Mangled names. Each class has its own table, and the base class comes first.
    const char *classes[] = {"14URLSessionTask", "18URLSessionDataTask", "20URLSessionUploadTask",
                             "22URLSessionDownloadTask", "23URLSessionWebSocketTask"};
    for (size_t index = 0; index < sizeof classes / sizeof *classes; index++) {
        char name[80];
        snprintf(name, sizeof name, "$s20FoundationNetworking%sCMa", classes[index]);
        SWIFT_CALL const void *(*metadata)(uintptr_t) = probe_symbol(name);
        const void *type = metadata ? metadata(0) : NULL;
        long slot = type ? probe_method_slot(type, real_resume) : -1;
        if (slot >= 0) probe_set_method(type, slot, resume);
        else if (index == 0) emit_kind(WireKindOutside);  // Tasks cannot be followed in this Foundation.
    }
}

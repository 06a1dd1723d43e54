// Stands in front of URLSessionTask.resume(), to announce each task as work, and of its state, to see it answer.
// FoundationNetworking is slow to load, so it is looked up by name and only in programs that brought it.
#include "internal.h"
#include <stdio.h>

/// Foundation's own URLSessionTask.resume().
static const void *real_resume;

/// Stands in for URLSessionTask.resume().
static SWIFT_CALL void resume(SWIFT_SELF const void *object) {
    this_thread.announces_own_work = true;
    ProbeWork work = probe_work_schedule((WireSchedule){.via = WireViaNetwork}, NULL);
    this_thread.announces_own_work = false;
    network_open_task(object, work);
    probe_call(real_resume, object);
    network_close_finished_tasks();
}

// The linker sends the program's direct calls of resume() here, since they bypass the method table.
SWIFT_CALL void wrapped_resume(SWIFT_SELF const void *object)
    __asm__("__wrap_$s20FoundationNetworking14URLSessionTaskC6resumeyyF");
SWIFT_CALL void wrapped_resume(SWIFT_SELF const void *object) { resume(object); }

void network_install(void) {
    static bool has_hooks;
    real_resume = probe_symbol("$s20FoundationNetworking14URLSessionTaskC6resumeyyF");
    const void *real_state = network_find_task_state();
    if (!real_resume || !real_state) return;
    network_code_locate();
    if (has_hooks) return;
    has_hooks = true;
    // The mangled names of the task classes, base class first. Each has its own method table to patch.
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
        slot = type ? probe_method_slot(type, real_state) : -1;
        if (slot >= 0) probe_set_method(type, slot, network_read_task_state);
    }
}

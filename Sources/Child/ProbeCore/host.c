// The child's main: loads the compiled program, runs it, and keeps serving the main queue after its last line.
#include "internal.h"
#include <string.h>
#include <sys/resource.h>

/// In the Swift half.
void probe_install_swift_hooks(void);
void CFRunLoopRun(void);

typedef int (*ProgramMain)(int, char **);

/// Loads the program and returns its entry point, or tells oplab why it cannot and exits.
static ProgramMain load_program(void) {
    const char *path = getenv("OPLAB_PROGRAM");
    void *program = path ? dlopen(path, RTLD_NOW | RTLD_GLOBAL) : NULL;
    ProgramMain program_main = program ? dlsym(program, "oplab_program_main") : NULL;
    if (program_main) return program_main;
    const char *reason = path ? dlerror() : "no program";
    probe_emit((WireRecord){.kind = WireKindLoadFailed}, reason, strlen(reason));
    _exit(cannot_start_status);
}

/// Called by the one-line main that oplab links into the host.
int oplab_host_main(int count, char **arguments) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});  // Lessons crash on purpose, and should leave no core files.
    channel_open();
    threads_install();
    crashes_install();
    statements_install();
    output_install();
    sanitizer_install();
    ProgramMain program_main = load_program();
    probe_install_swift_hooks();
    network_install();
    sampler_install();

    probe_start_clock();
    program_main(count, arguments);
    statements_leave();
    emit_kind(WireKindLastLine);
    // oplab ends the watched process. Only a forked copy gets past this.
    while (channel) CFRunLoopRun();
    return 0;
}

// Shared by the C files of the probe. The probe is not instrumented and uses raw system calls, so that under
// Thread Sanitizer it neither causes reports nor hides them.
#pragma once
#define _GNU_SOURCE
#include "probe_core.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SWIFT_CALL __attribute__((swiftcall))
#define SWIFT_SELF __attribute__((swift_context))

/// The function that one of the probe's stands in front of.
#define REAL(name) ({ \
    static void *found; \
    if (!found) found = dlsym(RTLD_NEXT, #name); \
    (__typeof__(&name))found; \
})

enum { statement_depth_limit = 128 };

typedef struct {
    ProbeLocal local;
    WireThread *slot;
    int depth, base;  // Statements below `base` belong to the code that runs this piece of work.
    bool has_reported_statement;
    int inside_dispatch, works_running;
    struct { uint32_t place, column; } statements[statement_depth_limit];
} ThreadState;

typedef void (^Block)(void);
typedef void (*Function)(void *);

extern WireChannel *channel;
extern __thread ThreadState thread_state __attribute__((tls_model("initial-exec")));

void channel_open(void);
void probe_start_clock(void);
void futex_wait(uint32_t *word, uint32_t value);
void threads_install(void);
void thread_update_place(void);
void statements_install(void);
void statements_leave(void);
void output_install(void);
void sanitizer_install(void);
void network_install(void);
void network_handler_began(void);
void network_close_finished_tasks(void);

bool task_is_resuming(void);
void task_sleeps(ProbeWork timer);
void task_wakes(void *task);

int64_t due_time(uint64_t dispatch_time);
int64_t queue_identity(const void *queue);
bool queue_is_serial(const void *queue);
void run_block(ProbeWork work, Block block);

// Null unless the program runs under Thread Sanitizer.
void __tsan_acquire(void *address) __attribute__((weak));
void __tsan_release(void *address) __attribute__((weak));

Block _Block_copy(const void *block);
void _Block_release(const void *block);

static inline void emit_kind(WireKind kind) { probe_emit((WireRecord){.kind = kind}, NULL, 0); }

/// Sends a step in the life of a piece of work.
static inline void emit_work(WireKind kind, int64_t id) {
    probe_emit((WireRecord){.kind = kind, .payload.work_id = id}, NULL, 0);
}

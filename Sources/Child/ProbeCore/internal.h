// Shared by the C files of the probe.
//
// A function here that has the name of one in libdispatch, libc or the Swift runtime is found first, because the
// host links the probe ahead of them. It notes the call and passes it on with REAL.
//
// The probe is not instrumented and uses raw system calls, so that under Thread Sanitizer it neither causes reports
// nor hides them.
#pragma once
#define _GNU_SOURCE
#include "probe_core.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/// Swift's calling convention, and its parameter for `self`.
#define SWIFT_CALL __attribute__((swiftcall))
#define SWIFT_SELF __attribute__((swift_context))

/// The function that one of the probe's stands in front of.
#define REAL(name) ({ \
    static void *found; \
    if (!found) found = dlsym(RTLD_NEXT, #name); \
    (__typeof__(&name))found; \
})

enum {
    /// Statements nested deeper than this are counted, but their places are not kept.
    statement_depth_limit = 128,
    /// The child's exit status when it cannot get as far as the program's first line.
    cannot_start_status = 125,
};

/// libdispatch's DISPATCH_TIME_FOREVER.
static const uint64_t time_forever = UINT64_MAX;
/// The due time of something that has no deadline.
static const int64_t never_due = INT64_MAX;

/// A place in the upper half, and a column in the lower.
typedef uint64_t Statement;

/// All that the probe keeps for one thread.
typedef struct {
    ProbeLocal local;
    /// NULL until probe_thread claims one.
    WireThread *slot;
    /// How many statements the thread is inside.
    int depth;
    /// The depth at which the current piece of work began. Statements below it belong to the code that runs the work.
    int base;
    /// The statement budget is spent and no thread is to be held, so its statements need only keep its slot true.
    bool only_tracks_statements;
    /// It has sent a statement or started work, so oplab needs to hear when it leaves the program's code.
    bool has_reported_statement, has_started_work;
    /// It has started work for an operation and has not waited since, but for a sync on this queue.
    bool reports_waits;
    int64_t reported_sync;
    /// It is the one that a schedule held.
    bool was_held;
    /// It is inside a check of which queue it is on, so a crash now is that check's.
    volatile bool checks_queue;
    /// How many of the probe's locks it holds or is taking, and a bit for each signal that waits until that is none.
    volatile int locks_held;
    volatile uint64_t deferred_signals;
    /// Nonzero while libdispatch handles a call that the probe has already noted.
    int inside_dispatch;
    /// How many pieces of work it is inside. A run loop nests them.
    int works_running;
    /// The statements that it is inside, outermost first.
    Statement statements[statement_depth_limit];
    /// One more inside those, or 0. Most statements call no other, and so need never go on the stack.
    Statement innermost;
} ThreadData;

typedef void (^Block)(void);
typedef void (*Function)(void *);

/// The shared memory. It is NULL before the host opens it, and in a forked copy of the program.
extern WireChannel *channel __attribute__((visibility("hidden")));
/// The process can write only to its scratch folder.
extern bool is_confined __attribute__((visibility("hidden")));
/// The initial-exec model makes each access one load, with no call.
extern __thread ThreadData this_thread __attribute__((tls_model("initial-exec")));

// The host calls each of these once, before the program's first line.
void channel_open(void);
void threads_install(void);
void crashes_install(void);
void statements_install(void);
void output_install(void);
void sanitizer_install(void);
void sampler_install(void);
void requests_install(void);
/// It must come before any other thread is started, and ends the process if it fails.
void confinement_install(void);
void probe_start_clock(void);

/// The host calls this after it has loaded each piece of the program.
void network_install(void);
/// Starts a thread that serves oplab's requests. Its routine calls thread_becomes_servant first.
void thread_start_servant(void *(*routine)(void *));
void thread_becomes_servant(void);
/// Sleeps until woken, if `*word` still equals `value`.
void futex_wait(uint32_t *word, uint32_t value);
/// Gives the calling thread a stack for the crash handler, since a stack overflow leaves no room on its own.
void crashes_give_signal_stack(uint32_t slot_index);
/// Puts `innermost` on the stack, which must be done before `depth` is used.
void statements_settle(void);
/// Copies the place of the innermost statement to the thread's slot.
void thread_update_place(void);
/// Notes that the thread has left every statement of its current piece of work.
void statements_leave(void);
/// Lets a held thread go on, and gives it a moment to reach the end of its piece of work.
void statements_finish_hold(void);
/// Runs the handlers of the signals that came while the thread held a lock.
void signals_deliver_deferred(void);
/// Schedules the program's exit handlers on the main queue.
void exit_handlers_schedule(void);
/// Notes that URLSession has called one of the program's handlers.
void network_handler_began(void);
/// Ends the work of each URLSession task that has completed.
void network_close_finished_tasks(void);

/// Whether a job that is being scheduled continues a task, as opposed to starting one.
bool task_is_resuming(void);
/// Remembers the timer on which the current task sleeps.
void task_sleeps(ProbeWork timer);
/// Drops the timer on which this task slept, if it did.
void task_wakes(void *task);

/// Converts a dispatch_time_t to the probe's clock.
int64_t due_time(uint64_t dispatch_time);
/// The number by which records name a dispatch queue.
int64_t queue_identity(const void *queue);
bool queue_is_serial(const void *queue);
/// Runs a block as a piece of work, announcing its beginning and its end.
void run_block(ProbeWork work, Block block);

// Null unless the program runs under Thread Sanitizer.
void __tsan_acquire(void *address) __attribute__((weak));
void __tsan_release(void *address) __attribute__((weak));

Block _Block_copy(const void *block);
void _Block_release(const void *block);

void dispatch_async_f(void *queue, void *context, Function function);
extern char _dispatch_main_q[];

/// Sends a record that has no details.
static inline void emit_kind(WireKind kind) { probe_emit((WireRecord){.kind = kind}, NULL, 0); }

/// Sends a step in the life of a piece of work.
static inline void emit_work(WireKind kind, int64_t id) {
    probe_emit((WireRecord){.kind = kind, .payload.work_id = id}, NULL, 0);
}

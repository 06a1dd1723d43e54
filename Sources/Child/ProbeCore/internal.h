// Shared by the C files of the probe. Each file uses only those before it in this list, which ProbeLayerTests checks:
//
//     state signals crashes channel stops threads clocks methods network_tasks task_runs statements statement_hooks
//     network_code pool work network thread_starts alarms timer_descriptors deadlines task_creation tasks
//     dispatch_blocks dispatch_sources waits cores sleeps unfair_lock mutex output outside confinement refusals
//     requests sanitizer exiting sampler inputs host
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
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/// Swift's calling convention, and its parameter for `self`.
#define SWIFT_CALL __attribute__((swiftcall))
#define SWIFT_SELF __attribute__((swift_context))

/// The library's own function of this name, which the probe stands in front of.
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

/// Identifies a statement. None has place 0.
typedef struct {
    uint32_t place, column;
} Statement;

/// All that the probe keeps for one thread.
typedef struct {
    ProbeLocal local;
    /// The thread's slot in the shared memory, or NULL until probe_thread claims one.
    WireThread *slot;
    /// How many statements the thread is inside.
    int depth;
    /// The depth at which the current piece of work began. Statements below it belong to the code that runs the work.
    int base;
    /// The statement budget is spent and no thread is to stand, so a statement need only put its place in the slot.
    bool only_tracks_statements;
    /// The thread has sent a statement or started work, so oplab needs to hear when it leaves the program's code.
    bool has_reported_statement, has_started_work;
    /// The thread has started work for an operation, so its next wait is reported: it may be a wait for that work.
    bool reports_waits;
    /// The queue of the last sync that was reported, so that a run of syncs on one queue is reported once.
    int64_t reported_sync;
    /// The piece of work that the thread has stood before, and has not begun yet.
    int64_t admitted_work_id;
    /// How many minor statements the thread has begun since its last whole one.
    int minor_statements;
    /// What a crash would mean just now, and the place to blame if it is not the thread's own.
    volatile WireCrash crash_cause;
    volatile uint32_t crash_place;
    /// When the thread first started work in its current piece of work.
    int64_t first_start_time;
    /// A wait of the thread's has run out of time while another thread was held, and that has been reported.
    bool has_reported_expiry;
    /// How many calls of sync the thread is inside.
    int sync_depth;
    /// The URLSessionTask whose state URLSession has just read, as it does before it calls the task's last handler.
    const void *answered_task;
    /// How many of the probe's locks the thread holds or is taking.
    volatile int locks_held;
    /// A bit for each signal whose handler is waiting for the thread to release the probe's locks.
    volatile uint64_t deferred_signals;
    /// Nonzero while libdispatch handles a call that the probe has already noted.
    int inside_dispatch;
    /// How many pieces of work the thread is inside. A run loop nests them.
    int works_running;
    /// The statements that the thread is inside, outermost first.
    Statement statements[statement_depth_limit];
    /// The innermost statement if it is not in `statements` yet, or else place 0. Most call no other, and so are
    /// never pushed.
    Statement innermost;
    /// The place of the last of `statements`, or 0 if that does not belong to the current piece of work.
    uint32_t top_place;
    /// For a thread that the program started, the work that lasts as long as the thread does.
    int64_t own_work_id;
    /// The thread is announcing a download or a Swift task, which is the program's work even if URLSession resumed it.
    bool announces_own_work;
    ProbeTask task;
} ThreadData;

/// Makes `call` with the thread marked, so that a crash inside it is put down to `cause`.
#define CRASHING_AS(cause, call) do { \
    this_thread.crash_cause = cause; \
    call; \
    this_thread.crash_cause = WireCrashUnknown; \
} while (0)

typedef void (^Block)(void);
typedef void (*Function)(void *);

// Thread Sanitizer's annotations, which are null unless the program runs under it.
void __tsan_acquire(void *address) __attribute__((weak));
void __tsan_release(void *address) __attribute__((weak));

Block _Block_copy(const void *block);
void _Block_release(const void *block);

void dispatch_async_f(void *queue, void *context, Function function);
extern char _dispatch_main_q[];

SWIFT_CALL void *swift_task_getCurrent(void);
/// The number of a job's task, or 0 for a job that is no task.
SWIFT_CALL uint64_t swift_task_getJobTaskId(void *job);

// Each file's functions follow, in the order of the list at the top. Those that Swift calls are in probe_core.h.
// The host calls each `_install` function before the program's first line.

// state.c
/// The shared memory. It is NULL before the host opens it, and in a forked copy of the program.
extern WireChannel *channel __attribute__((visibility("hidden")));
/// The calling thread's data. The initial-exec model makes each access one load, with no call.
extern __thread ThreadData this_thread __attribute__((tls_model("initial-exec")));
/// Whether oplab schedules the program.
static inline bool is_scheduled(void) { return channel && channel->control.is_scheduled; }

// signals.c
/// Whether `action` gives a valid signal a function to run, as opposed to ignoring it or restoring its default.
bool signals_is_handler(int number, const struct sigaction *action);
/// Does what sigaction does, but has the handler wait while its thread holds one of the probe's locks.
int signals_set_action(int number, const struct sigaction *action, struct sigaction *previous);
/// Runs the handlers of the signals that came while the thread held a lock.
void signals_deliver_deferred(void);

// crashes.c
void crashes_install(void);
/// Gives the calling thread a stack for the crash handler, since a stack overflow leaves no room on its own.
void crashes_give_signal_stack(uint32_t slot_index);

// channel.c
/// Maps the shared memory, and gives the calling thread the first slot.
void channel_open(void);
void probe_start_clock(void);
/// Whether oplab can see the calling thread's slot.
bool channel_shares_slot(void);
/// Sleeps until woken, if `*word` still equals `value`.
void futex_wait(uint32_t *word, uint32_t value);

/// Sends a record that has no details.
static inline void emit_kind(WireKind kind) { probe_emit((WireRecord){.kind = kind}, NULL, 0); }

/// Sends a step in the life of a piece of work.
static inline void emit_work(WireKind kind, int64_t id) {
    probe_emit((WireRecord){.kind = kind, .payload.work_id = id}, NULL, 0);
}

// stops.c. The `before` functions stand the calling thread, if oplab schedules the program and wants that.
void stops_before_statement(uint32_t place, uint32_t column, bool is_minor);
void stops_before_work(ProbeWork work);
void stops_before_exit(void);
/// Stands a thread that has been woken in a statement, so that the rest of it does not race with the one that woke it.
void stops_after_waking(void);
/// Has the thread stand at its next statement, since it is setting another going.
void stops_note_waking(void);
/// Whether a thread is being held.
bool stops_is_holding(void);
/// Whether no statement is a stop any more.
bool stops_are_over(void);

// threads.c
/// Reports a wait that is over, if the thread has started work that it may have been for.
void threads_report_wait(WireWait kind);

// clocks.c
void clocks_install(void);
/// The nanoseconds that a clock really reads.
int64_t real_time(clockid_t clock);
/// Converts a time on one of a scheduled program's clocks to the probe's.
int64_t program_time_at(clockid_t clock, struct timespec time);

static inline int64_t nanoseconds_in(struct timespec time) {
    return time.tv_sec * probe_nanoseconds_per_second + time.tv_nsec;
}

static inline struct timespec timespec_of(int64_t nanoseconds) {
    return (struct timespec){nanoseconds / probe_nanoseconds_per_second, nanoseconds % probe_nanoseconds_per_second};
}

// network_tasks.c
/// Looks up the getter of a task's state, and returns it, or NULL if it is not loaded. No task may be opened until it is.
const void *network_find_task_state(void);
/// Stands in for that getter.
SWIFT_CALL uint8_t network_read_task_state(SWIFT_SELF const void *object);
/// Keeps a URLSessionTask as pending `work` until it completes.
void network_open_task(const void *object, ProbeWork work);
/// Notes that URLSession is going back to the program, and credits what follows to the task that has answered.
void network_handler_began(void);
/// Ends the work of each URLSession task that has completed.
void network_close_finished_tasks(void);

// task_runs.c
void task_emit(WireTask step, const char *name);
/// Whether the toolchain has the calls by which a task's runs are known. Without them, no task is reported.
bool task_runs_are_seen(void);
/// Reports that the thread's task has been cancelled, if it has been since the last look.
void task_look_for_cancellation(void);
/// Sets the thread's task aside while other tasks may run inside it, and returns it for task_put_back.
ProbeTask task_set_aside(void);
void task_put_back(ProbeTask outer);

// statements.c
/// Puts `innermost` on the stack, which must be done before `depth` is used.
void statements_settle(void);
/// Copies the place of the innermost statement to the thread's slot.
void thread_update_place(void);
/// Notes that the thread has left every statement of its current piece of work.
void statements_leave(void);

// network_code.c
/// Finds where URLSession's code and the program's lie in memory, for probe_is_network_code.
void network_code_locate(void);

// pool.c
typedef void *(*ThreadRoutine)(void *);
void pool_note_work_ended(void);
/// What a thread that a library makes is to run: `routine` itself, unless the thread is for Dispatch's pool.
ThreadRoutine pool_routine(ThreadRoutine routine, void *argument);

// work.c
/// Converts a dispatch_time_t to the probe's clock.
int64_t due_time(uint64_t dispatch_time);
/// The number by which records name a dispatch queue.
int64_t queue_identity(const void *queue);
/// How many blocks a queue runs at once, or 0 if it has no limit worth knowing.
uint8_t queue_width(const void *queue);
/// Runs a block as a piece of work, announcing its beginning and its end.
void run_block(ProbeWork work, Block block);

// network.c
/// Hooks URLSession if it is loaded. The host calls this after it loads each piece of the program, which may bring it.
void network_install(void);

// thread_starts.c
/// Starts a thread that serves oplab's requests. Its routine calls thread_becomes_servant first.
void thread_start_servant(void *(*routine)(void *));
void thread_becomes_servant(void);

// alarms.c
/// A time at which to wake a scheduled program, and the function that does so.
typedef struct Alarm {
    struct Alarm *next;
    int64_t due;
    Function ring;
    void *context;
    /// It goes off again and again, until it is unset.
    bool repeats;
} Alarm;
void alarms_install(void);
/// Sets an alarm, or with `never_due` unsets it.
void alarms_set(Alarm *alarm, int64_t due);

// deadlines.c. These are only for a scheduled program.
void deadlines_install(void);
/// Makes an attempt that waits, again and again until it succeeds or is due, and returns whether it has succeeded.
bool deadlines_keep_trying(int64_t due, bool (^attempt)(void));
void deadlines_sleep(int64_t nanoseconds);

// task_creation.c
/// Notes what the runtime is being asked to make, until task_creation_end.
void task_creation_begin(size_t flags, const void *options);
/// Reports the task that the thread is making, if it is making one, now that its number is known.
void task_creation_end(uint64_t number);

// tasks.c
/// Announces a function that is being scheduled as work. If it runs a task, the work is credited to that task's owner.
ProbeWork task_schedule(WireSchedule schedule, const void *queue, void *job, Function function);
/// Remembers the timer on which the current task sleeps.
void task_sleeps(ProbeWork timer);
/// Drops the timer on which this task slept, if it did.
void task_wakes(void *task);

// output.c
void output_install(void);

// confinement.c
/// The process can write only to its scratch folder.
extern bool is_confined __attribute__((visibility("hidden")));
/// Confines the process if oplab asked for that, or exits if it cannot. Call it before any other thread starts.
void confinement_install(void);

// requests.c
void requests_install(void);

// sanitizer.c
void sanitizer_install(void);

// exiting.c
/// Schedules the program's exit handlers on the main queue.
void exit_handlers_schedule(void);

// sampler.c
void sampler_install(void);

// Each thread's slot in the shared memory, and the threads that the program starts.
#include "internal.h"
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

/// How many callers of pthread_create to search for libdispatch.
enum { creator_search_depth = 5 };

__thread ThreadData this_thread __attribute__((tls_model("initial-exec")));
/// Stands in for a slot when there is no shared memory, when every slot is taken, and while the thread exits.
static __thread WireThread unshared_slot;
/// For a thread that the program started, the work that lasts as long as the thread does.
static __thread ProbeWork own_thread_work;
static uint32_t slots_lock, threads_seen;
/// Its destructor is how the probe learns that a thread exits.
static pthread_key_t exit_key;

ProbeLocal *probe_local(void) { return &this_thread.local; }

WireThread *probe_thread(void) {
    if (this_thread.slot) return this_thread.slot;
    if (!channel) return &unshared_slot;
    probe_lock(&slots_lock);
    uint32_t index = 0;
    while (index < channel->slots_used && __atomic_load_n(&channel->threads[index].tid, __ATOMIC_ACQUIRE)) index++;
    WireThread *slot = index < wire_thread_limit ? &channel->threads[index] : &unshared_slot;
    *slot = (WireThread){.tid = (int32_t)syscall(SYS_gettid), .number = ++threads_seen};
    if (index == channel->slots_used && index < wire_thread_limit)
        __atomic_store_n(&channel->slots_used, index + 1, __ATOMIC_RELEASE);
    probe_unlock(&slots_lock);
    this_thread.slot = slot;
    if (index < wire_thread_limit) crashes_give_signal_stack(index);
    pthread_setspecific(exit_key, slot);
    return slot;
}

/// Ends the thread's work and frees its slot.
static void thread_exits(void *slot) {
    if (own_thread_work.id) emit_work(WireKindEnded, own_thread_work.id);
    unshared_slot.number = ((WireThread *)slot)->number;
    this_thread.slot = &unshared_slot;
    __atomic_store_n(&((WireThread *)slot)->tid, 0, __ATOMIC_RELEASE);
}

void probe_set_context(ProbeContext context) {
    this_thread.local.context = context;
    if (context.in_network) this_thread.only_tracks_statements = false;
    probe_thread()->op = context.op;
}

static void set_wait(WireThread *thread, ProbeWait wait) {
    thread->wait_is_timed = wait.is_timed;
    thread->wait_target = wait.target;
    thread->wait = wait.kind;
}

/// Reports a wait that may be for work that the thread has started. A sync can only be for work on its own queue.
static void report_wait(WireWait kind, int64_t target) {
    if (kind == WireWaitNothing || kind == WireWaitHold || this_thread.local.quiet) return;
    if (kind == WireWaitSync && target == this_thread.reported_sync) return;
    if (kind == WireWaitSync) this_thread.reported_sync = target;
    else this_thread.reports_waits = false;
    WireRecord record = {.kind = WireKindWait, .op = this_thread.local.context.op, .payload.waiting = {kind, target}};
    probe_emit(record, NULL, 0);
}

ProbeWait probe_wait_begin(WireWait kind, int64_t target, bool is_timed) {
    if (this_thread.reports_waits) report_wait(kind, target);
    WireThread *thread = probe_thread();
    ProbeWait previous = {thread->wait, thread->wait_is_timed, thread->wait_target};
    set_wait(thread, (ProbeWait){kind, is_timed, target});
    return previous;
}

void probe_wait_end(ProbeWait previous) { set_wait(probe_thread(), previous); }

void threads_install(void) {
    pthread_key_create(&exit_key, thread_exits);
    probe_thread();  // The main thread claims its slot first, and so is number 1.
}

void thread_start_servant(void *(*routine)(void *)) {
    pthread_t thread;
    // Being quiet keeps the new thread from counting as the program's work.
    this_thread.local.quiet = true;
    pthread_create(&thread, NULL, routine, NULL);
    this_thread.local.quiet = false;
}

void thread_becomes_servant(void) {
    this_thread.local.quiet = true;
    // The program's signal handlers must run on a thread of its own.
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

/// What the program asked a new thread to run.
typedef struct { void *(*routine)(void *); void *argument; ProbeWork work; } ThreadStart;

/// Runs a thread of the program's as a piece of work. The ThreadStart is never freed, because under Thread Sanitizer
/// this runs before the thread may call free.
static void *run_thread(void *argument) {
    ThreadStart *start = argument;
    probe_work_begin(start->work);
    own_thread_work = start->work;
    return start->routine(start->argument);
}

/// Whether the thread being made is the probe's, the pool's or libcurl's, none of which is work in itself.
static bool is_library_thread(void) {
    if (this_thread.local.quiet || this_thread.inside_dispatch || probe_is_network_code()) return true;
    void *callers[creator_search_depth];
    int count = backtrace(callers, creator_search_depth);
    for (int index = 0; index < count; index++) {
        Dl_info info;
        if (dladdr(callers[index], &info) && strstr(info.dli_fname, "libdispatch.so")) return true;
    }
    return false;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument) {
    if (!channel || is_library_thread()) return REAL(pthread_create)(thread, attributes, routine, argument);
    ThreadStart *start = malloc(sizeof *start);
    *start = (ThreadStart){routine, argument, probe_work_schedule((WireSchedule){.via = WireViaThread}, NULL)};
    int failure = REAL(pthread_create)(thread, attributes, run_thread, start);
    if (failure) probe_work_drop(start->work);
    return failure;
}

// Starts the probe's own threads, and follows each thread that the program starts as a piece of work.
#include "internal.h"
#include <execinfo.h>
#include <pthread.h>
#include <string.h>

/// How many callers of pthread_create to search for libdispatch.
enum { creator_search_depth = 5 };

void thread_start_servant(void *(*routine)(void *)) {
    pthread_t thread;
    // Being quiet keeps the new thread from counting as the program's work.
    this_thread.local.quiet = true;
    pthread_create(&thread, NULL, routine, NULL);
    this_thread.local.quiet = false;
}

void thread_becomes_servant(void) {
    this_thread.local.quiet = true;
    // Blocks every signal, so that the program's handlers run only on the program's threads.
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
    this_thread.own_work_id = start->work.id;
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
    if (!channel) return REAL(pthread_create)(thread, attributes, routine, argument);
    if (is_library_thread()) return REAL(pthread_create)(thread, attributes, pool_routine(routine, argument), argument);
    ThreadStart *start = malloc(sizeof *start);
    *start = (ThreadStart){routine, argument, probe_work_schedule((WireSchedule){.via = WireViaThread}, NULL)};
    int failure = REAL(pthread_create)(thread, attributes, run_thread, start);
    if (failure) probe_work_drop(start->work);
    return failure;
}

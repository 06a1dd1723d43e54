// Serves the requests that oplab makes just before it stops a run: to run exit handlers, and to read the flags.
#include "internal.h"
#include <pthread.h>

/// Reads and reports the operations' flags. It is defined in the probe's Swift half.
void probe_sample_flags(bool is_first_request);

/// Answers one request. The argument is a Bool, passed as a pointer.
static void *read_flags(void *is_first_request) {
    this_thread.local.quiet = true;
    probe_thread()->is_probe = true;
    probe_sample_flags(is_first_request != NULL);
    emit_kind(WireKindSampled);
    return NULL;
}

/// Gives each request a thread that can be abandoned, since a getter may block for good.
static void *serve_sample_requests(void *unused) {
    thread_becomes_servant();
    bool is_first_sample = true;
    for (uint32_t served = 0;; served++) {
        while (__atomic_load_n(&channel->sample_requests, __ATOMIC_ACQUIRE) == served)
            futex_wait(&channel->sample_requests, served);
        if (__atomic_exchange_n(&channel->exit_requested, false, __ATOMIC_ACQ_REL)) {
            probe_thread()->is_probe = true;
            exit_handlers_schedule();
            continue;
        }
        pthread_t reader;
        pthread_create(&reader, NULL, read_flags, (void *)(uintptr_t)is_first_sample);
        is_first_sample = false;
    }
}

void sampler_install(void) { thread_start_servant(serve_sample_requests); }

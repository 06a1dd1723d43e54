// The child's end of the control channel, by which oplab sends a living program one input at a time.
#include "internal.h"
#include <pthread.h>

int32_t CFRunLoopRunInMode(void *mode, double seconds, unsigned char returns_early);
extern void *kCFRunLoopDefaultMode;

/// How many inputs have come up in the main queue, and how many of those were taken. Only the main thread uses them.
static uint32_t inputs_due, inputs_taken;

static void note_input_due(void *unused) { inputs_due++; }

/// Sends each input's turn through the main queue, so that it comes after the work that is there already.
static void *wait_for_inputs(void *unused) {
    thread_becomes_servant();
    for (uint32_t seen = 0;; seen++) {
        while (__atomic_load_n(&channel->inputs_sent, __ATOMIC_ACQUIRE) == seen)
            futex_wait(&channel->inputs_sent, seen);
        this_thread.inside_dispatch++;
        dispatch_async_f(_dispatch_main_q, NULL, note_input_due);
        this_thread.inside_dispatch--;
    }
}

// Returns the input to be run outside the main queue, as top-level code is, so that its run loops can serve that queue.
const char *probe_begin_input(void) {
    static bool is_listening;
    if (!is_listening) thread_start_servant(wait_for_inputs);
    is_listening = true;
    while (inputs_taken == inputs_due) CFRunLoopRunInMode(kCFRunLoopDefaultMode, probe_longest_seconds, true);
    inputs_taken++;
    if (!channel->input[0]) return NULL;
    emit_kind(WireKindInputBegan);
    return channel->input;
}

void probe_end_input(void) {
    statements_leave();
    emit_kind(WireKindInputEnded);
}

// Reports the statements that the program runs, and holds a thread at one to force a race.
#include "statements.h"
#include <linux/futex.h>
#include <stdio.h>

/// How long an exit waits for the held thread, as a count of pauses.
enum { exit_pause_microseconds = 1000, exit_pause_limit = 500 };

static uint32_t statements_sent;
/// A thread has been held, and has not reached the end of its piece of work since.
static bool is_hold_open;
/// The statement at which to hold a thread, and how many visits to it remain until then. Column 0 stands for the start
/// of an operation that is added to a queue on that line.
static uint32_t hold_place, hold_column, hold_countdown;

void statements_install(void) {
    const char *schedule = getenv("OPLAB_HOLD");  // FILE:LINE:COLUMN:VISIT
    unsigned file, line;
    if (schedule && sscanf(schedule, "%u:%u:%u:%u", &file, &line, &hold_column, &hold_countdown) == 4)
        hold_place = file << wire_line_bits | line;
}

void statements_settle(void) { push_innermost(&this_thread); }

void thread_update_place(void) {
    statements_settle();
    probe_thread()->place = top_place(&this_thread);
}

uint32_t probe_calling_place(void) {
    statements_settle();
    int innermost = this_thread.depth - 1;
    int caller = innermost - 1;
    return caller >= this_thread.base && caller < statement_depth_limit ? place_in(this_thread.statements[caller]) : 0;
}

// A statement record with no place says that the thread has left the program's code.
void statements_leave(void) {
    this_thread.innermost = 0;
    this_thread.depth = this_thread.base;
    thread_update_place();
    bool is_outermost = this_thread.depth == 0;
    if (this_thread.has_started_work || (this_thread.has_reported_statement && is_outermost))
        emit_kind(WireKindStatement);
    this_thread.has_reported_statement = false;
    this_thread.has_started_work = false;
    this_thread.reports_waits = false;
    if (this_thread.was_held) __atomic_store_n(&is_hold_open, false, __ATOMIC_RELEASE);
}

void statements_finish_hold(void) {
    if (!channel || this_thread.was_held || !__atomic_load_n(&is_hold_open, __ATOMIC_ACQUIRE)) return;
    __atomic_add_fetch(&channel->hold_released, 1, __ATOMIC_RELEASE);
    syscall(SYS_futex, &channel->hold_released, FUTEX_WAKE, 1, NULL);
    for (int pauses = 0; pauses < exit_pause_limit && __atomic_load_n(&is_hold_open, __ATOMIC_ACQUIRE); pauses++)
        usleep(exit_pause_microseconds);
}

bool statements_is_holding(void) {
    return __atomic_load_n(&is_hold_open, __ATOMIC_ACQUIRE) && !__atomic_load_n(&channel->hold_released, __ATOMIC_ACQUIRE);
}

/// Stops the thread until oplab releases it.
static void hold(uint32_t op, uint32_t place, uint32_t column) {
    WireRecord record = {.kind = WireKindHeld, .op = op, .place = place, .payload.hold_column = column};
    ProbeWait previous = probe_wait_begin(WireWaitHold, 0, true);
    this_thread.was_held = true;
    __atomic_store_n(&is_hold_open, true, __ATOMIC_RELEASE);
    probe_emit(record, NULL, 0);
    while (!__atomic_load_n(&channel->hold_released, __ATOMIC_ACQUIRE)) futex_wait(&channel->hold_released, 0);
    record.kind = WireKindReleased;
    probe_emit(record, NULL, 0);
    probe_wait_end(previous);
}

/// Counts a visit to a statement, and returns whether it is the one at which to hold the thread.
static bool is_visit_to_hold(uint32_t place, intptr_t column) {
    if (place != hold_place || column != hold_column) return false;
    return __atomic_sub_fetch(&hold_countdown, 1, __ATOMIC_RELAXED) == 0;
}

bool probe_is_start_to_hold(void) { return hold_place && is_visit_to_hold(probe_thread()->place, 0); }

void probe_hold_start(uint32_t op, uint32_t place) { hold(op, place, 0); }

/// Sends the statement just pushed, until the run's budget is spent.
static void report_statement(ThreadData *state, intptr_t column) {
    if (channel->thinned) return;
    state->has_reported_statement = true;
    if (__atomic_add_fetch(&statements_sent, 1, __ATOMIC_RELAXED) > wire_statement_budget) {
        channel->thinned = true;
        return;
    }
    WireRecord record = {
        .kind = WireKindStatement,
        .op = state->local.context.op,
        .payload.statement = {.column = column, .depth = state->depth - 1 - state->base},
    };
    probe_emit(record, NULL, 0);
}

void enter_statement(intptr_t line, intptr_t column, intptr_t file) {
    if (!channel || line == added_code_line) return;
    probe_thread();
    ThreadData *state = &this_thread;
    push_innermost(state);
    bool enters_network_handler = state->local.context.in_network && state->depth == state->base;
    if (enters_network_handler) network_handler_began();
    uint32_t place = place_of(line, file);
    push_statement(state, place, column);
    push_innermost(state);
    if (state->local.quiet) return;
    if (is_visit_to_hold(place, column)) hold(state->local.context.op, place, (uint32_t)column);
    report_statement(state, column);
    state->only_tracks_statements = channel->thinned && !hold_place && !state->local.context.in_network;
}

/// Pops a statement, with any that were left above it. It must search for its entry, because a throw skips this call
/// and an await moves it to another thread.
void leave_statement(intptr_t line, intptr_t column, intptr_t file) {
    if (!channel) return;
    ThreadData *state = &this_thread;
    uint32_t place = place_of(line, file);
    push_innermost(state);
    for (int index = state->depth - 1; index >= state->base; index--) {
        if (index >= statement_depth_limit || state->statements[index] == statement_at(place, column)) {
            state->depth = index;
            break;
        }
    }
    thread_update_place();
}

// The compiler's -pc-macro calls these around each statement. They also hold a thread to force a race.
#include "internal.h"
#include <linux/futex.h>
#include <stdio.h>

/// The source adapter numbers code that it moved to another file as (file + 1) * moved_line_step + line.
enum { moved_line_step = 1000000 };
/// Code that oplab added is numbered as line 0 of the first file.
enum { added_code_line = moved_line_step };

/// How long an exit waits for the held thread, as a count of pauses.
enum { exit_pause_microseconds = 1000, exit_pause_limit = 500 };

static uint32_t statements_sent;
/// A thread has been held, and has not reached the end of its piece of work since.
static bool is_hold_open;
/// The statement at which to hold a thread, and how many visits to it remain until then.
static uint32_t hold_place, hold_column, hold_countdown;

void statements_install(void) {
    const char *schedule = getenv("OPLAB_HOLD");  // FILE:LINE:COLUMN:VISIT
    unsigned file, line;
    if (schedule && sscanf(schedule, "%u:%u:%u:%u", &file, &line, &hold_column, &hold_countdown) == 4)
        hold_place = file << wire_line_bits | line;
}

/// Packs the file and line that the code had before the adapter moved it.
static uint32_t place_of(intptr_t line, intptr_t file) {
    if (__builtin_expect(line >= moved_line_step, false)) {
        file = line / moved_line_step - 1;
        line %= moved_line_step;
    }
    return (uint32_t)file << wire_line_bits | (uint32_t)line;
}

void thread_update_place(void) {
    int depth = this_thread.depth < statement_depth_limit ? this_thread.depth : statement_depth_limit;
    probe_thread()->place = depth > this_thread.base ? this_thread.statements[depth - 1].place : 0;
}

uint32_t probe_calling_place(void) {
    int innermost = this_thread.depth - 1;
    int caller = innermost - 1;
    return caller >= this_thread.base && caller < statement_depth_limit ? this_thread.statements[caller].place : 0;
}

// A statement record with no place says that the thread has left the program's code.
void statements_leave(void) {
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

static void emit_hold(WireKind kind, uint32_t column) {
    WireRecord record = {.kind = kind, .op = this_thread.local.context.op, .payload.hold_column = column};
    probe_emit(record, NULL, 0);
}

/// Stops the thread until oplab releases it.
static void hold(uint32_t column) {
    ProbeWait previous = probe_wait_begin(WireWaitHold, 0, true);
    this_thread.was_held = true;
    __atomic_store_n(&is_hold_open, true, __ATOMIC_RELEASE);
    emit_hold(WireKindHeld, column);
    while (!__atomic_load_n(&channel->hold_released, __ATOMIC_ACQUIRE)) futex_wait(&channel->hold_released, 0);
    emit_hold(WireKindReleased, column);
    probe_wait_end(previous);
}

/// Counts a visit to a statement, and returns whether it is the one at which to hold the thread.
static bool is_visit_to_hold(uint32_t place, intptr_t column) {
    if (place != hold_place || column != hold_column) return false;
    return __atomic_sub_fetch(&hold_countdown, 1, __ATOMIC_RELAXED) == 0;
}

/// Puts a statement on the thread's stack, and its place in the thread's slot.
static inline void push_statement(ThreadData *state, uint32_t place, intptr_t column) {
    if (state->depth < statement_depth_limit) {
        state->statements[state->depth].place = place;
        state->statements[state->depth].column = (uint32_t)column;
    }
    state->depth++;
    state->slot->place = place;
    state->slot->last_place = place;
}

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

/// All that may need doing before a statement.
__attribute__((noinline)) static void enter_statement(intptr_t line, intptr_t column, intptr_t file) {
    if (!channel || line == added_code_line) return;
    probe_thread();
    ThreadData *state = &this_thread;
    bool enters_network_handler = state->local.context.in_network && state->depth == state->base;
    if (enters_network_handler) network_handler_began();
    uint32_t place = place_of(line, file);
    push_statement(state, place, column);
    if (state->local.quiet) return;
    if (is_visit_to_hold(place, column)) hold((uint32_t)column);
    report_statement(state, column);
    state->only_tracks_statements = channel->thinned && !hold_place && !state->local.context.in_network;
}

/// Pops a statement, with any that were left above it. It must search for its entry, because a throw skips this call
/// and an await moves it to another thread.
__attribute__((noinline)) static void leave_statement(intptr_t line, intptr_t column, intptr_t file) {
    if (!channel) return;
    ThreadData *state = &this_thread;
    uint32_t place = place_of(line, file);
    for (int index = state->depth - 1; index >= state->base; index--) {
        if (index >= statement_depth_limit
            || (state->statements[index].place == place && state->statements[index].column == column)) {
            state->depth = index;
            break;
        }
    }
    thread_update_place();
}

// A loop that computes calls these two many millions of times, so each does the usual case with no further call.

static inline void statement_before(intptr_t line, intptr_t column, intptr_t file) {
    ThreadData *state = &this_thread;
    if (!state->only_tracks_statements || line >= moved_line_step) return enter_statement(line, column, file);
    push_statement(state, place_of(line, file), column);
}

static inline void statement_after(intptr_t line, intptr_t column, intptr_t file) {
    ThreadData *state = &this_thread;
    unsigned top = (unsigned)state->depth - 1;
    bool is_on_top = state->depth > state->base && top < statement_depth_limit
        && state->statements[top].place == place_of(line, file) && state->statements[top].column == column;
    if (!is_on_top) return leave_statement(line, column, file);
    state->depth = (int)top;
    state->slot->place = state->depth > state->base ? state->statements[top - 1].place : 0;
}

/// The arguments that -pc-macro passes.
#define POSITION intptr_t line, intptr_t end_line, intptr_t column, intptr_t end_column, intptr_t module, intptr_t unit

// Each compiled file's prelude binds the compiler's two calls to one of these pairs.
SWIFT_CALL void oplab_statement_before(POSITION) { statement_before(line, column, 0); }
SWIFT_CALL void oplab_statement_after(POSITION) { statement_after(line, column, 0); }
SWIFT_CALL void oplab_statement_before_in_file(POSITION, intptr_t file) { statement_before(line, column, file); }
SWIFT_CALL void oplab_statement_after_in_file(POSITION, intptr_t file) { statement_after(line, column, file); }

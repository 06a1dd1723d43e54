// The compiler's -pc-macro calls these around each statement. They also hold a thread to force a race.
#include "internal.h"
#include <stdio.h>

// The source adapter numbers code that it moved to another file as (file + 1) * moved_line_step + line.
enum { moved_line_step = 1000000 };

static uint32_t statements_sent, hold_place, hold_column, hold_countdown;

void statements_install(void) {
    const char *hold = getenv("OPLAB_HOLD");
    unsigned file, line;
    if (hold && sscanf(hold, "%u:%u:%u:%u", &file, &line, &hold_column, &hold_countdown) == 4)
        hold_place = file << wire_line_bits | line;
}

static uint32_t place_of(intptr_t line, intptr_t file) {
    if (line >= moved_line_step) file = line / moved_line_step - 1;
    return (uint32_t)file << wire_line_bits | (uint32_t)(line % moved_line_step);
}

void thread_update_place(void) {
    int depth = thread_state.depth < statement_depth_limit ? thread_state.depth : statement_depth_limit;
    probe_thread()->place = depth > thread_state.base ? thread_state.statements[depth - 1].place : 0;
}

uint32_t probe_calling_place(void) {
    int caller = thread_state.depth - 2;
    return caller >= thread_state.base && caller < statement_depth_limit ? thread_state.statements[caller].place : 0;
}

// A statement event with no place says that the thread has left the program's code.
void statements_leave(void) {
    thread_state.depth = thread_state.base;
    thread_update_place();
    if (thread_state.has_reported_statement && thread_state.depth == 0) emit_kind(WireKindStatement);
    thread_state.has_reported_statement = false;
}

static void emit_hold(WireKind kind, uint32_t column) {
    WireRecord record = {.kind = kind, .op = thread_state.local.context.op, .payload.hold_column = column};
    probe_emit(record, NULL, 0);
}

static void hold(uint32_t column) {
    ProbeWait previous = probe_wait_begin(WireWaitHold, 0, true);
    emit_hold(WireKindHeld, column);
    while (!__atomic_load_n(&channel->hold_released, __ATOMIC_ACQUIRE)) futex_wait(&channel->hold_released, 0);
    emit_hold(WireKindReleased, column);
    probe_wait_end(previous);
}

static void statement_before(intptr_t line, intptr_t column, intptr_t file) {
    if (!channel || line == moved_line_step) return;  // Line 0 is code that oplab added.
    ThreadState *state = &thread_state;
    if (state->local.context.in_network && state->depth == state->base) network_handler_began();
    uint32_t place = place_of(line, file);
    if (state->depth < statement_depth_limit) {
        state->statements[state->depth].place = place;
        state->statements[state->depth].column = (uint32_t)column;
    }
    state->depth++;
    WireThread *thread = probe_thread();
    thread->place = thread->last_place = place;
    if (state->local.quiet) return;
    if (place == hold_place && column == hold_column && __atomic_sub_fetch(&hold_countdown, 1, __ATOMIC_RELAXED) == 0)
        hold((uint32_t)column);
    if (channel->thinned) return;
    state->has_reported_statement = true;
    WireRecord record = {
        .kind = WireKindStatement,
        .op = state->local.context.op,
        .payload.statement = {.column = column, .depth = state->depth - 1 - state->base},
    };
    if (__atomic_add_fetch(&statements_sent, 1, __ATOMIC_RELAXED) > wire_statement_budget) channel->thinned = true;
    else probe_emit(record, NULL, 0);
}

// A throw skips this call and an await moves it to another thread, so it searches for its own entry.
static void statement_after(intptr_t line, intptr_t column, intptr_t file) {
    if (!channel) return;
    ThreadState *state = &thread_state;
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

#define POSITION intptr_t line, intptr_t end_line, intptr_t column, intptr_t end_column, intptr_t module, intptr_t unit

SWIFT_CALL void oplab_statement_before(POSITION) { statement_before(line, column, 0); }
SWIFT_CALL void oplab_statement_after(POSITION) { statement_after(line, column, 0); }
SWIFT_CALL void oplab_statement_before_in_file(POSITION, intptr_t file) { statement_before(line, column, file); }
SWIFT_CALL void oplab_statement_after_in_file(POSITION, intptr_t file) { statement_after(line, column, file); }

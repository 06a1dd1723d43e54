// Reports the statements that the program runs.
#include "statements.h"

static uint32_t statements_sent;

void statements_settle(void) { push_innermost(&this_thread); }

void thread_update_place(void) {
    statements_settle();
    ThreadData *state = &this_thread;
    int depth = state->depth < statement_depth_limit ? state->depth : statement_depth_limit;
    state->top_place = depth > state->base ? state->statements[depth - 1].place : 0;
    probe_thread()->place = state->top_place;
}

uint32_t probe_calling_place(void) {
    statements_settle();
    int innermost = this_thread.depth - 1;
    int caller = innermost - 1;
    return caller >= this_thread.base && caller < statement_depth_limit ? this_thread.statements[caller].place : 0;
}

// A statement record with no place says that the thread has left the program's code.
void statements_leave(void) {
    this_thread.innermost.place = 0;
    this_thread.depth = this_thread.base;
    thread_update_place();
    bool is_outermost = this_thread.depth == 0;
    if (this_thread.has_started_work || (this_thread.has_reported_statement && is_outermost))
        emit_kind(WireKindStatement);
    this_thread.has_reported_statement = false;
    this_thread.has_started_work = false;
    this_thread.reports_waits = false;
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

void enter_statement(intptr_t line, intptr_t column, intptr_t file) {
    if (!channel || line == added_code_line) return;
    probe_thread();
    ThreadData *state = &this_thread;
    push_innermost(state);
    bool enters_network_handler = state->local.context.in_network && state->depth == state->base;
    if (enters_network_handler) network_handler_began();
    uint32_t place = place_of(line, file);
    bool is_minor = state->top_place == place || state->local.is_in_queues_getter;
    push_statement(state, place, column);
    push_innermost(state);
    if (state->local.quiet) return;
    stops_before_statement(place, (uint32_t)column, is_minor);
    if (state->task.number) task_look_for_cancellation();
    report_statement(state, column);
    state->only_tracks_statements = channel->thinned && stops_are_over() && !state->local.context.in_network;
}

/// Pops a statement, with any that were left above it. It must search for its entry, because a throw skips this call
/// and an await moves it to another thread.
void leave_statement(intptr_t line, intptr_t column, intptr_t file) {
    if (!channel) return;
    ThreadData *state = &this_thread;
    uint32_t place = place_of(line, file);
    push_innermost(state);
    stops_after_waking();
    for (int index = state->depth - 1; index >= state->base; index--) {
        if (index >= statement_depth_limit || is_statement_at(&state->statements[index], place, column)) {
            state->depth = index;
            break;
        }
    }
    thread_update_place();
}

// Shared by statements.c and statement_hooks.c.
#pragma once
#include "internal.h"

/// The source adapter numbers code that it moved to another file as (file + 1) * moved_line_step + line.
enum { moved_line_step = 1000000 };
/// Code that oplab added is numbered as line 0 of the first file.
enum { added_code_line = moved_line_step };

/// Handle the start and the end of a statement in full. The hooks call them when their own fast path does not apply.
void enter_statement(intptr_t line, intptr_t column, intptr_t file);
void leave_statement(intptr_t line, intptr_t column, intptr_t file);

/// Packs the file and line that the code had before the adapter moved it.
static inline uint32_t place_of(intptr_t line, intptr_t file) {
    if (__builtin_expect(line >= moved_line_step, false)) {
        file = line / moved_line_step - 1;
        line %= moved_line_step;
    }
    return (uint32_t)file << wire_line_bits | (uint32_t)line;
}

static inline Statement statement_at(uint32_t place, intptr_t column) {
    return (Statement)place << 32 | (uint32_t)column;
}

static inline uint32_t place_in(Statement statement) { return (uint32_t)(statement >> 32); }

/// The place of the statement on top of the stack, if it belongs to the current piece of work.
static inline uint32_t top_place(const ThreadData *state) {
    int depth = state->depth < statement_depth_limit ? state->depth : statement_depth_limit;
    return depth > state->base ? place_in(state->statements[depth - 1]) : 0;
}

static inline void push_innermost(ThreadData *state) {
    if (!state->innermost) return;
    if (state->depth < statement_depth_limit) state->statements[state->depth] = state->innermost;
    state->depth++;
    state->innermost = 0;
}

/// Makes a statement the thread's innermost, and puts its place in the thread's slot.
static inline void push_statement(ThreadData *state, uint32_t place, intptr_t column) {
    push_innermost(state);
    state->innermost = statement_at(place, column);
    state->slot->place = place;
    state->slot->last_place = place;
}

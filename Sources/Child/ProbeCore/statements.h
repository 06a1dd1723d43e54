// Shared by statements.c and statement_hooks.c.
#pragma once
#include "internal.h"

/// The source adapter numbers code that it moved to another file as (file + 1) * moved_line_step + line.
enum { moved_line_step = 1000000 };
/// Code that oplab added is numbered as line 0 of the first file.
enum { added_code_line = moved_line_step };

/// Has the compiler lay out the usual case with no jump.
#define RARELY(condition) __builtin_expect(!!(condition), false)

/// Handle the start and the end of a statement in full. The hooks call them when their own fast path does not apply.
void enter_statement(intptr_t line, intptr_t column, intptr_t file);
void leave_statement(intptr_t line, intptr_t column, intptr_t file);

/// Packs the file and line that the code had before the adapter moved it.
static inline uint32_t place_of(intptr_t line, intptr_t file) {
    if (RARELY(line >= moved_line_step)) {
        file = line / moved_line_step - 1;
        line %= moved_line_step;
    }
    return (uint32_t)file << wire_line_bits | (uint32_t)line;
}

static inline bool is_statement_at(const Statement *statement, uint32_t place, intptr_t column) {
    return statement->place == place && statement->column == (uint32_t)column;
}

static inline void push_innermost(ThreadData *state) {
    if (!state->innermost.place) return;
    if (state->depth < statement_depth_limit) {
        state->statements[state->depth] = state->innermost;
        state->top_place = state->innermost.place;
    }
    state->depth++;
    state->innermost.place = 0;
}

/// Makes a statement the thread's innermost, and puts its place in the thread's slot.
static inline void push_statement(ThreadData *state, uint32_t place, intptr_t column) {
    push_innermost(state);
    state->innermost = (Statement){place, (uint32_t)column};
    state->slot->place = place;
    state->slot->last_place = place;
}

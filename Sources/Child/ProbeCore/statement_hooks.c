// The hooks that the compiler's -pc-macro calls around each statement. A busy loop calls them millions of times, so
// each handles the usual case itself, and this file's object is linked into the program, where a call costs least.
#include "statements.h"

static inline void statement_before(intptr_t line, intptr_t column, intptr_t file) {
    ThreadData *state = &this_thread;
    if (RARELY(!state->only_tracks_statements || line >= moved_line_step)) return enter_statement(line, column, file);
    push_statement(state, place_of(line, file), column);
}

static inline void statement_after(intptr_t line, intptr_t column, intptr_t file) {
    ThreadData *state = &this_thread;
    if (RARELY(line >= moved_line_step) || RARELY(!is_statement_at(&state->innermost, place_of(line, file), column)))
        return leave_statement(line, column, file);
    state->innermost.place = 0;
    state->slot->place = state->top_place;
}

/// The arguments that -pc-macro passes.
#define POSITION intptr_t line, intptr_t end_line, intptr_t column, intptr_t end_column, intptr_t module, intptr_t unit

// Each compiled file's prelude binds the compiler's two calls to one of these pairs.
SWIFT_CALL void oplab_statement_before(POSITION) { statement_before(line, column, 0); }
SWIFT_CALL void oplab_statement_after(POSITION) { statement_after(line, column, 0); }
SWIFT_CALL void oplab_statement_before_in_file(POSITION, intptr_t file) { statement_before(line, column, file); }
SWIFT_CALL void oplab_statement_after_in_file(POSITION, intptr_t file) { statement_after(line, column, file); }

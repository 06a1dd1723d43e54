// libedit's set-up calls are variadic, so Swift cannot make them.
#pragma once
#include <stdbool.h>

typedef struct LineEditor LineEditor;

typedef struct {
    void *context;
    /// Given the text before the cursor on Tab. It may call `line_editor_insert` or `line_editor_interject`.
    void (*complete)(void *context, const char *before_cursor);
    /// Called until it returns true, meaning that a key is there to be read, or until Ctrl-C.
    bool (*wait_for_key)(void *context);
    bool (*is_interrupted)(void);
} LineEditorHooks;

LineEditor *line_editor_create(LineEditorHooks hooks);
/// The line without its newline, or NULL at the end of input and on Ctrl-C.
const char *line_editor_read(LineEditor *editor, const char *prompt);
void line_editor_remember(LineEditor *editor, const char *line);
void line_editor_insert(LineEditor *editor, const char *text);
/// Writes text above the line being typed, and draws that line again below it.
void line_editor_interject(LineEditor *editor, const char *text);

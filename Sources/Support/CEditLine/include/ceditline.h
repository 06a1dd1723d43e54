// libedit's set-up calls are variadic, so Swift cannot make them.
#pragma once
#include <stdbool.h>

/// A prompt with editing, history and completion.
typedef struct LineEditor LineEditor;

/// How the editor calls back into Swift. `context` is passed back as it was given.
typedef struct {
    void *context;
    /// Given the text before the cursor on Tab. It may call `line_editor_insert` or `line_editor_interject`.
    void (*complete)(void *context, const char *before_cursor);
    /// Called until it returns true, meaning that a key is there to be read, or until Ctrl-C.
    bool (*wait_for_key)(void *context);
    /// Whether Ctrl-C has been pressed.
    bool (*is_interrupted)(void);
} LineEditorHooks;

/// Makes an editor on standard input and output, with Emacs keys.
LineEditor *line_editor_create(LineEditorHooks hooks);
/// Reads a line, without its newline, which lasts until the next call. NULL at the end of input and on Ctrl-C.
const char *line_editor_read(LineEditor *editor, const char *prompt);
/// Adds a line to the history.
void line_editor_remember(LineEditor *editor, const char *line);
/// Inserts text at the cursor.
void line_editor_insert(LineEditor *editor, const char *text);
/// Writes text above the line being typed, and draws that line again below it.
void line_editor_interject(LineEditor *editor, const char *text);

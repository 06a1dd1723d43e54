// libedit's set-up calls are variadic, so Swift cannot make them.
#pragma once
#include <stdbool.h>
#include <stdint.h>

/// Editing keys and history. It draws nothing, since libedit cannot draw a text that is taller than the window.
typedef struct LineEditor LineEditor;

/// How the editor calls back into Swift. `context` is passed back as it was given.
typedef struct {
    void *context;
    /// Waits for a byte of input and returns it, or -1 to give the text up.
    int (*next_byte)(void *context);
    /// Handles a key that was bound, given its last character. Returns whether the text is now finished.
    bool (*press)(void *context, uint32_t key);
} LineEditorHooks;

/// The text so far, as Unicode scalars. It lasts until the next change.
typedef struct {
    const uint32_t *scalars;
    long count, cursor;
} LineEditorText;

/// Makes an editor on standard input, with Emacs keys.
LineEditor *line_editor_create(LineEditorHooks hooks);
/// Sends a key to `press`. It is written as libedit's bind takes it, such as ^I or \e[A.
void line_editor_bind(LineEditor *editor, const char *key);
/// Edits a new text, and returns whether it was finished.
bool line_editor_edit(LineEditor *editor);
LineEditorText line_editor_text(LineEditor *editor);
/// Adds an entry to the history.
void line_editor_remember(LineEditor *editor, const char *text);
/// Inserts text at the cursor.
void line_editor_insert(LineEditor *editor, const char *text);
/// Deletes so many scalars before the cursor.
void line_editor_delete(LineEditor *editor, int count);
/// Moves the cursor by so many scalars.
void line_editor_move(LineEditor *editor, int distance);
/// Acts as if these keys were typed next.
void line_editor_push(LineEditor *editor, const char *keys);

#define _GNU_SOURCE
#include "ceditline.h"
#include <histedit.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wchar.h>

// As many as History.swift keeps.
enum { history_limit = 500 };
/// What mbrtowc returns for bytes that are no character, and for those that are only part of one.
static const size_t invalid_sequence = (size_t)-1, incomplete_sequence = (size_t)-2;

struct LineEditor {
    EditLine *line;
    History *history;
    LineEditorHooks hooks;
    bool is_finished;
};

static LineEditor *editor_of(EditLine *line) {
    LineEditor *editor;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static unsigned char press(EditLine *line, wint_t key) {
    LineEditor *editor = editor_of(line);
    editor->is_finished = editor->hooks.press(editor->hooks.context, key);
    return editor->is_finished ? CC_NEWLINE : CC_NORM;
}

/// Reads one character for libedit, and returns 1, or 0 if there will be none.
static int read_character(EditLine *line, wchar_t *character) {
    LineEditor *editor = editor_of(line);
    mbstate_t state = {0};
    for (int next; (next = editor->hooks.next_byte(editor->hooks.context)) >= 0;) {
        size_t result = mbrtowc(character, &(char){(char)next}, 1, &state);
        if (result == invalid_sequence) state = (mbstate_t){0};
        else if (result != incomplete_sequence) return 1;
    }
    return 0;
}

/// Adds the keys that a shell's user expects and libedit lacks.
static void bind_keys(EditLine *line) {
    el_set(line, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    el_set(line, EL_BIND, "^R", "em-inc-search-prev", NULL);
    el_set(line, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);  // Delete
    el_set(line, EL_BIND, "\\e[1~", "ed-move-to-beg", NULL);  // Home
    el_set(line, EL_BIND, "\\e[4~", "ed-move-to-end", NULL);  // End
}

LineEditor *line_editor_create(LineEditorHooks hooks) {
    LineEditor *editor = calloc(1, sizeof *editor);
    editor->hooks = hooks;
    editor->history = history_init();
    HistEvent event;
    history(editor->history, &event, H_SETSIZE, history_limit);
    history(editor->history, &event, H_SETUNIQUE, 1);
    // It sets the terminal's modes through the descriptors, and draws through the streams.
    FILE *nowhere = fopen("/dev/null", "we");
    EditLine *line = el_init_fd("oplab", stdin, nowhere, nowhere, STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO);
    editor->line = line;
    el_set(line, EL_CLIENTDATA, editor);
    el_set(line, EL_EDITOR, "emacs");
    el_set(line, EL_HIST, history, editor->history);
    el_wset(line, EL_GETCFN, read_character);
    el_wset(line, EL_ADDFN, L"oplab-key", L"Let oplab handle a key", press);
    bind_keys(line);
    return editor;
}

void line_editor_bind(LineEditor *editor, const char *key) { el_set(editor->line, EL_BIND, key, "oplab-key", NULL); }

bool line_editor_edit(LineEditor *editor) {
    editor->is_finished = false;
    int count;
    el_wgets(editor->line, &count);
    return editor->is_finished;
}

LineEditorText line_editor_text(LineEditor *editor) {
    const LineInfoW *info = el_wline(editor->line);
    return (LineEditorText){(const uint32_t *)info->buffer, info->lastchar - info->buffer, info->cursor - info->buffer};
}

void line_editor_remember(LineEditor *editor, const char *text) {
    HistEvent event;
    history(editor->history, &event, H_ENTER, text);
}

void line_editor_insert(LineEditor *editor, const char *text) { el_insertstr(editor->line, text); }

void line_editor_delete(LineEditor *editor, int count) { el_deletestr(editor->line, count); }

void line_editor_move(LineEditor *editor, int distance) { el_cursor(editor->line, distance); }

void line_editor_push(LineEditor *editor, const char *keys) { el_push(editor->line, keys); }

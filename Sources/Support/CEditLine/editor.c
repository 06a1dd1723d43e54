#define _GNU_SOURCE
#include "ceditline.h"
#include <errno.h>
#include <histedit.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum { history_limit = 1000 };
/// The most characters of a line whose width is measured.
enum { measured_character_limit = 4096 };
/// What the multibyte functions return for bytes that are no character, and for those that are only part of one.
static const size_t invalid_sequence = (size_t)-1, incomplete_sequence = (size_t)-2;

struct LineEditor {
    EditLine *line;
    History *history;
    LineEditorHooks hooks;
    char *prompt, *result;
};

static LineEditor *editor_of(EditLine *line) {
    LineEditor *editor;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static char *current_prompt(EditLine *line) { return editor_of(line)->prompt; }

/// The caller frees the result.
static char *text_before_cursor(LineEditor *editor) {
    const LineInfo *info = el_line(editor->line);
    return strndup(info->buffer, (size_t)(info->cursor - info->buffer));
}

/// Handles Tab.
static unsigned char complete(EditLine *line, int key) {
    LineEditor *editor = editor_of(line);
    char *before = text_before_cursor(editor);
    editor->hooks.complete(editor->hooks.context, before);
    free(before);
    return CC_REFRESH;
}

/// Reads one character for libedit, and returns 1, or 0 at the end of input and on Ctrl-C. Reading here lets a run's
/// events be shown while a line is being typed.
static int read_character(EditLine *line, wchar_t *character) {
    LineEditor *editor = editor_of(line);
    mbstate_t state = {0};
    while (!editor->hooks.is_interrupted()) {
        if (!editor->hooks.wait_for_key(editor->hooks.context)) continue;
        char byte;
        ssize_t count = read(STDIN_FILENO, &byte, 1);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return 0;
        size_t result = mbrtowc(character, &byte, 1, &state);
        if (result == invalid_sequence) state = (mbstate_t){0};
        else if (result != incomplete_sequence) return 1;
    }
    return 0;
}

/// Adds the keys that a shell's user expects and libedit lacks.
static void bind_keys(EditLine *line) {
    el_set(line, EL_ADDFN, "complete", "Complete a word", complete);
    el_set(line, EL_BIND, "^I", "complete", NULL);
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
    EditLine *line = el_init("oplab", stdin, stdout, stderr);
    editor->line = line;
    el_set(line, EL_CLIENTDATA, editor);
    el_set(line, EL_EDITOR, "emacs");
    el_set(line, EL_PROMPT, current_prompt);
    el_set(line, EL_HIST, history, editor->history);
    el_wset(line, EL_GETCFN, read_character);
    bind_keys(line);
    return editor;
}

const char *line_editor_read(LineEditor *editor, const char *prompt) {
    free(editor->prompt);
    free(editor->result);
    editor->prompt = strdup(prompt);
    el_resize(editor->line);
    int count;
    const char *text = el_gets(editor->line, &count);
    fflush(stdout);
    bool is_line = text && count > 0 && !editor->hooks.is_interrupted();
    editor->result = is_line ? strndup(text, strcspn(text, "\r\n")) : NULL;
    return editor->result;
}

void line_editor_remember(LineEditor *editor, const char *line) {
    HistEvent event;
    history(editor->history, &event, H_ENTER, line);
}

void line_editor_insert(LineEditor *editor, const char *text) { el_insertstr(editor->line, text); }

/// How many columns the text takes, or 0 if that cannot be told.
static int display_width(const char *text) {
    wchar_t wide[measured_character_limit];
    size_t count = mbstowcs(wide, text, sizeof wide / sizeof *wide);
    int width = count == invalid_sequence ? -1 : wcswidth(wide, count);
    return width < 0 ? 0 : width;
}

void line_editor_interject(LineEditor *editor, const char *text) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    char *before = text_before_cursor(editor);
    int rows_down = size.ws_col ? (display_width(editor->prompt) + display_width(before)) / size.ws_col : 0;
    free(before);
    // Go up to the prompt's first row, and clear from there down.
    if (rows_down > 0) printf("\033[%dA", rows_down);
    printf("\r\033[J%s", text);
    el_resize(editor->line);
    el_set(editor->line, EL_REFRESH);
    fflush(stdout);
}

// However oplab stops, the terminal goes back to how it was found.
#define _GNU_SOURCE
#include "csystem.h"
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

enum { follower_limit = 16 };

static atomic_bool is_interrupted;
static atomic_uint redraw_count;
static _Atomic int64_t paused_time;
/// The children that stop and resume with oplab. A free entry is 0.
static _Atomic pid_t followers[follower_limit];
static const char *_Atomic undo_codes, *_Atomic redo_codes;
static struct termios original_modes;
static bool has_terminal;
static atomic_bool marks_pastes;
static const char *const mark_pastes_code = "\033[?2004h", *const stop_marking_code = "\033[?2004l";

/// Whether oplab is in the foreground, where it may change the terminal's modes.
static bool owns_terminal(void) { return has_terminal && tcgetpgrp(STDIN_FILENO) == getpgrp(); }

/// Writes escape codes, if there are any. The result is tested only because the compiler insists.
static void write_codes(const char *codes) {
    if (codes && write(STDOUT_FILENO, codes, strlen(codes)) < 0) return;
}

static void restore_terminal(void) {
    write_codes(undo_codes);
    if (marks_pastes) write_codes(stop_marking_code);
    if (owns_terminal()) tcsetattr(STDIN_FILENO, TCSANOW, &original_modes);
}

/// The signal stays unblocked in its handler, so that the handler can raise it again.
static void set_handler(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_NODEFER}, NULL);
}

static void note_interrupt(int number) { is_interrupted = true; }

static void note_resize(int number) { redraw_count++; }

/// Restores the terminal, then lets the signal end oplab as it would have.
static void restore_and_die(int number) {
    restore_terminal();
    set_handler(number, SIG_DFL);
    raise(number);
}

static int64_t monotonic_nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void signal_followers(int number) {
    for (int index = 0; index < follower_limit; index++)
        if (followers[index]) kill(followers[index], number);
}

/// Handles Ctrl-Z: stops the children and oplab with the terminal restored, and undoes all that on resuming.
static void pause_everything(int number) {
    int saved_errno = errno;
    struct termios modes;
    bool has_modes = owns_terminal() && tcgetattr(STDIN_FILENO, &modes) == 0;
    int64_t start = monotonic_nanoseconds();
    signal_followers(SIGSTOP);
    restore_terminal();
    set_handler(number, SIG_DFL);
    raise(number);  // oplab stops here, until the shell resumes it.
    set_handler(number, pause_everything);
    if (has_modes) tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    write_codes(redo_codes);
    if (marks_pastes) write_codes(mark_pastes_code);
    paused_time += monotonic_nanoseconds() - start;
    redraw_count++;
    signal_followers(SIGCONT);
    errno = saved_errno;
}

void system_install_signal_handlers(void) {
    has_terminal = tcgetattr(STDIN_FILENO, &original_modes) == 0;
    set_handler(SIGINT, note_interrupt);
    set_handler(SIGWINCH, note_resize);
    set_handler(SIGTSTP, pause_everything);
    set_handler(SIGCHLD, SIG_DFL);
    // A failed write is reported where it happens.
    set_handler(SIGPIPE, SIG_IGN);
    set_handler(SIGXFSZ, SIG_IGN);
    int fatal[] = {SIGTERM, SIGHUP, SIGQUIT, SIGABRT, SIGILL, SIGTRAP, SIGSEGV, SIGBUS};
    for (size_t index = 0; index < sizeof fatal / sizeof *fatal; index++) {
        struct sigaction current;
        sigaction(fatal[index], NULL, &current);
        // One that is ignored, as under nohup, stays so.
        if (current.sa_handler != SIG_IGN) set_handler(fatal[index], restore_and_die);
    }
}

void system_restore_terminal(void) {
    restore_terminal();
    undo_codes = NULL;
    marks_pastes = false;
}

bool system_mark_pastes(bool marks) {
    bool marked = atomic_exchange(&marks_pastes, marks);
    if (marks != marked) write_codes(marks ? mark_pastes_code : stop_marking_code);
    return marked;
}

bool system_is_interrupted(void) { return is_interrupted; }

void system_set_interrupted(bool value) { is_interrupted = value; }

uint32_t system_redraw_count(void) { return redraw_count; }

int64_t system_paused_time(void) { return paused_time; }

void system_pause_with(pid_t child, bool follows) {
    // Adding replaces the first free entry with the child, and removing does the reverse.
    pid_t replacement = follows ? child : 0;
    for (int index = 0; index < follower_limit; index++) {
        pid_t expected = follows ? 0 : child;
        if (atomic_compare_exchange_strong(&followers[index], &expected, replacement)) return;
    }
}

void system_set_screen_codes(const char *undo, const char *redo) {
    undo_codes = undo;
    redo_codes = redo;
}

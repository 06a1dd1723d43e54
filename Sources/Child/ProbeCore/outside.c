// Notes calls whose results the probe cannot follow: child processes, dispatch I/O and signals. After one of them,
// oplab no longer ends the run early as stuck.
#include "internal.h"
#include <spawn.h>

// Drops Foundation.Process's request for a new process group, so that its child stays in the one that oplab cleans up.
int posix_spawnattr_setflags(posix_spawnattr_t *attributes, short flags) {
    emit_kind(WireKindOutside);
    return REAL(posix_spawnattr_setflags)(attributes, flags & ~POSIX_SPAWN_SETPGROUP);
}

void dispatch_read(int descriptor, size_t length, void *queue, void *handler) {
    emit_kind(WireKindOutside);
    REAL(dispatch_read)(descriptor, length, queue, handler);
}

void dispatch_write(int descriptor, void *data, void *queue, void *handler) {
    emit_kind(WireKindOutside);
    REAL(dispatch_write)(descriptor, data, queue, handler);
}

void dispatch_io_read(void *io, off_t offset, size_t length, void *queue, void *handler) {
    emit_kind(WireKindOutside);
    REAL(dispatch_io_read)(io, offset, length, queue, handler);
}

void dispatch_io_write(void *io, off_t offset, void *data, void *queue, void *handler) {
    emit_kind(WireKindOutside);
    REAL(dispatch_io_write)(io, offset, data, queue, handler);
}

// Reports a new signal handler, since a signal may end a wait at any time. The linker sends the program's calls here.
int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
    if (signals_is_handler(number, action)) emit_kind(WireKindOutside);
    return signals_set_action(number, action, previous);
}

sighandler_t __wrap_signal(int number, sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, previous;
    return __wrap_sigaction(number, &action, &previous) ? SIG_ERR : previous.sa_handler;
}

// Reports an alarm even if it has no handler, since that is how a program gives itself a deadline.
unsigned __wrap_alarm(unsigned seconds) {
    if (seconds) emit_kind(WireKindOutside);
    return alarm(seconds);
}

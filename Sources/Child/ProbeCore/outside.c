// Notes calls whose results the probe cannot follow: child processes and dispatch I/O. After one of them, oplab no
// longer ends the run early as stuck.
#include "internal.h"
#include <spawn.h>

// Foundation.Process calls this. Dropping the flag keeps its child in the process group that oplab cleans up.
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

// Tells oplab of each write that the kernel refuses under confinement, so that `check` does not blame a class for it.
// It stands in front of the calls by which Foundation and ordinary C change files, and refuses nothing itself.
#include "internal.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>

/// Passes a call's result on, and reports the path if the call was refused.
static int noting_refusal(int result, const char *path) {
    // Moving a file out of the scratch folder gives EXDEV.
    bool was_refused = result < 0 && (errno == EACCES || errno == EROFS || errno == EXDEV);
    if (is_confined && was_refused) probe_emit((WireRecord){.kind = WireKindWriteRefused}, path, strlen(path));
    return result;
}

static bool is_for_writing(int flags) { return (flags & O_ACCMODE) != O_RDONLY || flags & (O_CREAT | O_TRUNC); }

int openat(int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = __OPEN_NEEDS_MODE(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    int result = REAL(openat)(folder, path, flags, mode);
    return is_for_writing(flags) ? noting_refusal(result, path) : result;
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = __OPEN_NEEDS_MODE(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return openat(AT_FDCWD, path, flags, mode);
}

FILE *fopen(const char *path, const char *mode) {
    FILE *file = REAL(fopen)(path, mode);
    if (!file && strpbrk(mode, "wa+")) noting_refusal(-1, path);
    return file;
}

int creat(const char *path, mode_t mode) { return noting_refusal(REAL(creat)(path, mode), path); }
int mkstemp(char *path) { return noting_refusal(REAL(mkstemp)(path), path); }
int truncate(const char *path, off_t length) { return noting_refusal(REAL(truncate)(path, length), path); }
int mkdir(const char *path, mode_t mode) { return noting_refusal(REAL(mkdir)(path, mode), path); }
int rmdir(const char *path) { return noting_refusal(REAL(rmdir)(path), path); }
int remove(const char *path) { return noting_refusal(REAL(remove)(path), path); }
int unlink(const char *path) { return noting_refusal(REAL(unlink)(path), path); }
int link(const char *from, const char *to) { return noting_refusal(REAL(link)(from, to), to); }
int symlink(const char *from, const char *to) { return noting_refusal(REAL(symlink)(from, to), to); }

int mkdirat(int folder, const char *path, mode_t mode) {
    return noting_refusal(REAL(mkdirat)(folder, path, mode), path);
}

int unlinkat(int folder, const char *path, int flags) {
    return noting_refusal(REAL(unlinkat)(folder, path, flags), path);
}

/// The kernel pretends that a change of a file's dates or mode succeeds, so each counts as refused.
static int noting_pretence(int result, const char *path) {
    if (is_confined) probe_emit((WireRecord){.kind = WireKindWriteRefused}, path, strlen(path));
    return result;
}

int utimes(const char *path, const struct timeval times[2]) { return noting_pretence(REAL(utimes)(path, times), path); }
int chmod(const char *path, mode_t mode) { return noting_pretence(REAL(chmod)(path, mode), path); }

char *mkdtemp(char *path) {
    char *made = REAL(mkdtemp)(path);
    if (!made) noting_refusal(-1, path);
    return made;
}

int renameat(int from_folder, const char *from, int to_folder, const char *to) {
    int result = REAL(renameat)(from_folder, from, to_folder, to);
    // Of the two paths, the one to name is the one outside the scratch folder.
    const char *scratch = is_confined ? getenv("OPLAB_SCRATCH") : NULL;
    bool leads_inside = scratch && (to[0] != '/' || strncmp(to, scratch, strlen(scratch)) == 0);
    return noting_refusal(result, leads_inside ? from : to);
}

int rename(const char *from, const char *to) { return renameat(AT_FDCWD, from, AT_FDCWD, to); }

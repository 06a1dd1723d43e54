// Starting children, and learning how they ended.
#define _GNU_SOURCE
#include "csystem.h"
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

/// Arranges for `descriptors` to become the child's 0, 1, 2 and so on.
static void add_descriptors(posix_spawn_file_actions_t *actions, const int *descriptors, int count) {
    // Each goes to a spare number first, since its present number may be one that another is about to take.
    int first_spare = count;
    for (int index = 0; index < count; index++)
        if (descriptors[index] >= first_spare) first_spare = descriptors[index] + 1;
    for (int index = 0; index < count; index++) {
        if (descriptors[index] >= 0) posix_spawn_file_actions_adddup2(actions, descriptors[index], first_spare + index);
        else posix_spawn_file_actions_addopen(actions, first_spare + index, "/dev/null", O_RDWR, 0);
    }
    for (int index = 0; index < count; index++) {
        posix_spawn_file_actions_adddup2(actions, first_spare + index, index);
        posix_spawn_file_actions_addclose(actions, first_spare + index);
    }
}

/// Arranges for the child to join `group` or lead a session, with no signal blocked or ignored.
static void set_signals_and_group(posix_spawnattr_t *attributes, pid_t group) {
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_setsigmask(attributes, &none);
    posix_spawnattr_setsigdefault(attributes, &all);
    if (group >= 0) posix_spawnattr_setpgroup(attributes, group);
    short grouping = group >= 0 ? POSIX_SPAWN_SETPGROUP : POSIX_SPAWN_SETSID;
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | grouping);
}

// Foundation.Process passes on blocked signals, leaks pipes and cannot hand over a fourth descriptor.
pid_t system_spawn(
    const char *path, char *const *arguments, char *const *environment, const char *folder, const int *descriptors,
    int descriptor_count, pid_t group) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    add_descriptors(&actions, descriptors, descriptor_count);
    if (folder) posix_spawn_file_actions_addchdir_np(&actions, folder);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    set_signals_and_group(&attributes, group);

    pid_t child;
    int failure = posix_spawn(&child, path, &actions, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure ? -failure : child;
}

bool system_reap(pid_t child, bool waits, int *status, int *signal) {
    int raw = 0;
    pid_t result;
    do result = waitpid(child, &raw, waits ? 0 : WNOHANG);
    while (result < 0 && errno == EINTR);
    *status = WIFEXITED(raw) ? WEXITSTATUS(raw) : 0;
    *signal = WIFSIGNALED(raw) ? WTERMSIG(raw) : 0;
    return result != 0;
}

int system_pipe(int ends[2]) { return pipe2(ends, O_CLOEXEC); }

int system_memory_file(void) { return memfd_create("oplab", MFD_CLOEXEC); }

void system_run_when_idle(pid_t thread) { sched_setscheduler(thread, SCHED_IDLE, &(struct sched_param){0}); }

void system_allow_most_descriptors(void) {
    struct rlimit limit;
    if (!getrlimit(RLIMIT_NOFILE, &limit)) setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

bool system_is_noexec(const char *path) {
    struct statvfs status;
    return statvfs(path, &status) == 0 && (status.f_flag & ST_NOEXEC);
}

// Confines the runs of `oplab check`, which must change nothing. With OPLAB_SCRATCH set, the kernel lets this process
// and all that it starts write only below that folder, open no socket, and signal no other process.
//
// Landlock guards the files, or where the kernel lacks that, a read-only copy of the mounts. Neither covers sockets
// or signals, so a seccomp filter refuses those.
#include "internal.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>

// MARK: Files

/// The first version of Landlock that guards against truncation.
enum { landlock_least_version = 3 };
/// The rights to move a file to another folder, and to truncate one. Older headers lack them.
enum { landlock_refer = 1 << 13, landlock_truncate = 1 << 14 };

static const uint64_t changing_a_file = LANDLOCK_ACCESS_FS_WRITE_FILE | landlock_truncate;
static const uint64_t changing_a_folder = LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE
    | LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG
    | LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK
    | LANDLOCK_ACCESS_FS_MAKE_SYM | landlock_refer;

static bool has_landlock(void) {
    return syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION) >= landlock_least_version;
}

static bool allow_below(int ruleset, const char *path, uint64_t rights) {
    struct landlock_path_beneath_attr rule = {.allowed_access = rights, .parent_fd = open(path, O_PATH | O_CLOEXEC)};
    return rule.parent_fd >= 0 && syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0
        && close(rule.parent_fd) == 0;
}

static bool guard_files_with_landlock(const char *scratch) {
    struct landlock_ruleset_attr guarded = {.handled_access_fs = changing_a_file | changing_a_folder};
    int ruleset = syscall(SYS_landlock_create_ruleset, &guarded, sizeof guarded, 0);
    return ruleset >= 0 && allow_below(ruleset, scratch, guarded.handled_access_fs)
        && allow_below(ruleset, "/dev/null", changing_a_file) && syscall(SYS_landlock_restrict_self, ruleset, 0) == 0
        && close(ruleset) == 0;
}

/// Keeps the user's own id in a new user namespace. `map` is one of its files in /proc.
static bool keep_id(const char *map, unsigned id) {
    int file = open(map, O_WRONLY | O_CLOEXEC);
    return file >= 0 && dprintf(file, "%u %u 1", id, id) > 0 && close(file) == 0;
}

/// The kernel's struct mount_attr and its flags, which only recent C libraries declare.
typedef struct { uint64_t set, clear, propagation, user_namespace; } MountChange;
enum { mount_read_only = 1, mount_no_devices = 4, mount_recursively = 0x8000 };

static bool change_mount(const char *path, bool is_recursive, MountChange change) {
    int flags = is_recursive ? mount_recursively : 0;
    return syscall(SYS_mount_setattr, AT_FDCWD, path, flags, &change, sizeof change) == 0;
}

/// Gives a path a mount of its own, without these flags.
static bool exempt(const char *path, uint64_t flags) {
    return mount(path, path, NULL, MS_BIND, NULL) == 0 && change_mount(path, false, (MountChange){.clear = flags});
}

static bool guard_files_with_mounts(const char *scratch) {
    unsigned user = geteuid(), group = getegid();
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return false;
    // The kernel maps a group only once groups can no longer be dropped.
    int groups = open("/proc/self/setgroups", O_WRONLY | O_CLOEXEC);
    if (groups < 0 || dprintf(groups, "deny") < 0 || close(groups) != 0) return false;
    if (!keep_id("/proc/self/uid_map", user) || !keep_id("/proc/self/gid_map", group)) return false;

    // A read-only mount would still let a terminal or a disk be written to, so only the harmless devices stay.
    const char *devices[] = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};
    char folder[PATH_MAX];
    bool is_guarded = getcwd(folder, sizeof folder)
        && change_mount("/", true, (MountChange){.set = mount_read_only | mount_no_devices, .propagation = MS_PRIVATE})
        && exempt(scratch, mount_read_only);
    for (size_t index = 0; index < sizeof devices / sizeof *devices; index++)
        is_guarded = is_guarded && exempt(devices[index], mount_no_devices);
    // The current folder stays on the old mount until it is entered again.
    return is_guarded && chdir(folder) == 0;
}

/// Drops every capability except reading files, since root could otherwise undo the mounts or set the clock.
static bool drop_capabilities(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct had[_LINUX_CAPABILITY_U32S_3], kept[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capget, &header, had) != 0) return false;
    kept[0].effective = kept[0].permitted = had[0].effective & CAP_TO_MASK(CAP_DAC_READ_SEARCH);
    return syscall(SYS_capset, &header, kept) == 0;
}

// MARK: System calls

#ifdef __x86_64__
#define THIS_PROCESSOR AUDIT_ARCH_X86_64
#else
#define THIS_PROCESSOR AUDIT_ARCH_AARCH64
#endif

/// Every call from this number on is newer than this filter. C libraries take ENOSYS as a sign to use an older one.
enum { first_unknown_call = 452 };

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ALLOW BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define ANSWER(error) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (error))
/// Carries out the next `count` steps only if what was loaded is `value`.
#define IF(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (value), 0, (count))

#define REFUSE(call, error) IF(SYS_##call, 1), ANSWER(error)
/// The call does nothing, and reports success.
#define IGNORE(call) REFUSE(call, 0)
/// The call is allowed only if its first argument is `value`.
#define ALLOW_ONLY_FOR(call, value) IF(SYS_##call, 4), LOAD(args[0]), IF(value, 1), ALLOW, ANSWER(EPERM)

static bool filter_system_calls(void) {
    const uint32_t self = getpid(), socket_type_mask = 0xF;
    struct sock_filter steps[] = {
        LOAD(arch), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, THIS_PROCESSOR, 1, 0), ANSWER(ENOSYS),
        LOAD(nr), BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, first_unknown_call, 0, 1), ANSWER(ENOSYS),
        // io_uring is refused because it makes calls that no filter sees.
        REFUSE(io_uring_setup, ENOSYS),

        // requests.c needs a pair of stream sockets, which cannot be pointed anywhere else.
        REFUSE(socket, ENETDOWN),
        IF(SYS_socketpair, 5), LOAD(args[1]), BPF_STMT(BPF_ALU | BPF_AND | BPF_K, socket_type_mask),
        IF(SOCK_STREAM, 1), ALLOW, ANSWER(ENETDOWN),

        // Refuses calls that reach other processes, or what is shared with them.
        ALLOW_ONLY_FOR(kill, self), ALLOW_ONLY_FOR(tgkill, self), ALLOW_ONLY_FOR(rt_sigqueueinfo, self),
        ALLOW_ONLY_FOR(rt_tgsigqueueinfo, self), ALLOW_ONLY_FOR(prlimit64, 0), REFUSE(tkill, EPERM),
        REFUSE(pidfd_send_signal, EPERM), REFUSE(setpriority, EPERM), REFUSE(setsid, EPERM), REFUSE(setpgid, EPERM),
        REFUSE(shmget, EPERM), REFUSE(shmat, EPERM), REFUSE(shmctl, EPERM), REFUSE(semget, EPERM),
        REFUSE(semctl, EPERM), REFUSE(msgget, EPERM), REFUSE(msgctl, EPERM), REFUSE(mq_open, EPERM),
        REFUSE(mq_unlink, EPERM), REFUSE(add_key, EPERM), REFUSE(keyctl, EPERM),
        // Refuses to set a descriptor's owner, since the kernel sends signals to that process.
        IF(SYS_fcntl, 6), LOAD(args[1]), IF(F_SETOWN, 1), ANSWER(EPERM), IF(F_SETOWN_EX, 1), ANSWER(EPERM), ALLOW,
        // Allows only FIONREAD and FIONBIO, since other requests could change a terminal or a file's flags.
        IF(SYS_ioctl, 6), LOAD(args[1]), IF(FIONREAD, 1), ALLOW, IF(FIONBIO, 1), ALLOW, ANSWER(ENOTTY),

        // Landlock does not guard modes, owners, dates and attributes, and a filter cannot see a path. Foundation sets
        // them whenever it writes or copies a file, so refusing would make those fail in the scratch folder too.
        IGNORE(fchmod), IGNORE(fchmodat), IGNORE(fchown), IGNORE(fchownat), IGNORE(utimensat), IGNORE(setxattr),
        IGNORE(lsetxattr), IGNORE(fsetxattr), IGNORE(removexattr), IGNORE(lremovexattr), IGNORE(fremovexattr),
#ifdef __x86_64__
        IGNORE(chmod), IGNORE(chown), IGNORE(lchown), IGNORE(utime), IGNORE(utimes), IGNORE(futimesat),
#endif
        ALLOW,
    };
    struct sock_fprog filter = {.len = sizeof steps / sizeof *steps, .filter = steps};
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

bool is_confined;

void confinement_install(void) {
    const char *scratch = getenv("OPLAB_SCRATCH");
    if (!scratch) return;
    is_confined = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0
        && (has_landlock() ? guard_files_with_landlock(scratch) : guard_files_with_mounts(scratch))
        && drop_capabilities() && filter_system_calls();
    if (is_confined) return;
    const char *reason = strerror(errno);
    probe_emit((WireRecord){.kind = WireKindNotConfined}, reason, strlen(reason));
    _exit(cannot_start_status);
}

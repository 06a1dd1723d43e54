// Tells oplab which thread took a fatal signal. That thread's slot then says where the program was.
#include "internal.h"
#include <sys/mman.h>

enum { signal_stack_size = 1 << 16 };

/// The crash handler's stack for each slot, reused by every thread that gets the slot.
static void *signal_stacks[wire_thread_limit];

void crashes_give_signal_stack(uint32_t slot_index) {
    if (!signal_stacks[slot_index])
        signal_stacks[slot_index] = (void *)syscall(
            SYS_mmap, NULL, signal_stack_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    syscall(SYS_sigaltstack, &(stack_t){.ss_sp = signal_stacks[slot_index], .ss_size = signal_stack_size}, NULL);
}

// A failed check of which queue the thread is on traps. Swift's check of the main actor also comes through here.
void dispatch_assert_queue(void *queue) { CRASHING_AS(WireCrashWrongQueue, REAL(dispatch_assert_queue)(queue)); }

void dispatch_assert_queue_not(void *queue) { CRASHING_AS(WireCrashWrongQueue, REAL(dispatch_assert_queue_not)(queue)); }

void dispatch_assert_queue_barrier(void *queue) {
    CRASHING_AS(WireCrashWrongQueue, REAL(dispatch_assert_queue_barrier)(queue));
}

void dispatch_group_leave(void *group) { CRASHING_AS(WireCrashLeavingGroup, REAL(dispatch_group_leave)(group)); }

/// Whether the memory just above a fault is a stack that is full of calls of Operation's deinit. Foundation has no
/// tables for backtrace to follow. If that memory cannot be read, the process ends with the same signal.
static bool is_freeing_dependencies(const void *fault) {
    const void *deinit = dlsym(RTLD_DEFAULT, "$s10Foundation9OperationCfd");
    uintptr_t page_size = (uintptr_t)getpagesize();
    void *const *page = (void *const *)(((uintptr_t)fault | (page_size - 1)) + 1);
    int calls = 0;
    for (size_t index = 0; index < page_size / sizeof *page; index++) {
        Dl_info info;
        bool is_near = (uintptr_t)page[index] - (uintptr_t)deinit < page_size;
        if (is_near && dladdr(page[index], &info) && info.dli_saddr == deinit) calls++;
    }
    return calls > 1;
}

/// Notes the first thread to crash, then lets the signal end the process as it would have.
static void note_crash(int number, siginfo_t *details, void *context) {
    WireThread *slot = this_thread.slot;
    bool is_shared_slot = channel && slot >= channel->threads && slot < channel->threads + wire_thread_limit;
    signal(number, SIG_DFL);
    if (is_shared_slot && !channel->crashed_slot) {
        channel->crashed_slot = (uint32_t)(slot - channel->threads) + 1;
        channel->crash_cause = this_thread.crash_cause;
        channel->crash_place = this_thread.crash_place;
        if (number == SIGSEGV && is_freeing_dependencies(details->si_addr))
            channel->crash_cause = WireCrashFreeingDependencies;
    }
    raise(number);
}

void crashes_install(void) {
    struct sigaction action = {.sa_sigaction = note_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT, SIGFPE};
    for (size_t index = 0; index < sizeof fatal / sizeof *fatal; index++) sigaction(fatal[index], &action, NULL);
}

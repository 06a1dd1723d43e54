// Tells oplab which thread took a fatal signal. That thread's slot then says where the program was.
#include "internal.h"
#include <execinfo.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

enum { signal_stack_size = 1 << 16 };
/// How many callers of the crash handler to search for the check that trapped.
enum { trap_search_depth = 6 };

/// One for each slot, used again by each thread that gets the slot.
static void *signal_stacks[wire_thread_limit];

void crashes_give_signal_stack(uint32_t slot_index) {
    if (!signal_stacks[slot_index])
        signal_stacks[slot_index] = (void *)syscall(
            SYS_mmap, NULL, signal_stack_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    syscall(SYS_sigaltstack, &(stack_t){.ss_sp = signal_stacks[slot_index], .ss_size = signal_stack_size}, NULL);
}

/// Whether the trap is libdispatch's for being on the wrong queue, which Swift's check of the main actor uses too.
static bool is_queue_check_failing(void) {
    void *callers[trap_search_depth];
    for (int index = 0, count = backtrace(callers, trap_search_depth); index < count; index++) {
        Dl_info info;
        if (dladdr(callers[index], &info) && info.dli_sname && strstr(info.dli_sname, "dispatch_assert_queue"))
            return true;
    }
    return false;
}

/// Notes the first thread to crash, then lets the signal end the process as it would have.
static void note_crash(int number) {
    WireThread *slot = this_thread.slot;
    bool is_shared_slot = channel && slot >= channel->threads && slot < channel->threads + wire_thread_limit;
    signal(number, SIG_DFL);
    if (is_shared_slot && !channel->crashed_slot) channel->crashed_slot = (uint32_t)(slot - channel->threads) + 1;
    if (channel && (number == SIGILL || number == SIGTRAP) && is_queue_check_failing())
        channel->crashed_on_wrong_queue = true;
    raise(number);
}

void crashes_install(void) {
    struct sigaction action = {.sa_handler = note_crash, .sa_flags = SA_ONSTACK | SA_NODEFER};
    int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT, SIGFPE};
    for (size_t index = 0; index < sizeof fatal / sizeof *fatal; index++) sigaction(fatal[index], &action, NULL);
}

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

/// Runs one of libdispatch's checks of which queue the thread is on, and marks the thread meanwhile, because a failed
/// check traps. Swift's check of the main actor also comes through here.
static void check_queue(void (*check)(void *), void *queue) {
    this_thread.checks_queue = true;
    check(queue);
    this_thread.checks_queue = false;
}

void dispatch_assert_queue(void *queue) { check_queue(REAL(dispatch_assert_queue), queue); }
void dispatch_assert_queue_not(void *queue) { check_queue(REAL(dispatch_assert_queue_not), queue); }
void dispatch_assert_queue_barrier(void *queue) { check_queue(REAL(dispatch_assert_queue_barrier), queue); }

/// Notes the first thread to crash, then lets the signal end the process as it would have.
static void note_crash(int number) {
    WireThread *slot = this_thread.slot;
    bool is_shared_slot = channel && slot >= channel->threads && slot < channel->threads + wire_thread_limit;
    signal(number, SIG_DFL);
    if (is_shared_slot && !channel->crashed_slot) channel->crashed_slot = (uint32_t)(slot - channel->threads) + 1;
    if (channel && this_thread.checks_queue) channel->crashed_on_wrong_queue = true;
    raise(number);
}

void crashes_install(void) {
    struct sigaction action = {.sa_handler = note_crash, .sa_flags = SA_ONSTACK | SA_NODEFER};
    int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT, SIGFPE};
    for (size_t index = 0; index < sizeof fatal / sizeof *fatal; index++) sigaction(fatal[index], &action, NULL);
}

// The program's own signal handlers. The linker sends its calls that install them here.
#include "internal.h"
#include <signal.h>

/// What the program asked for, by signal.
static struct sigaction actions[NSIG];

static void call_handler(int number, siginfo_t *info, void *context) {
    if (actions[number].sa_flags & SA_SIGINFO) actions[number].sa_sigaction(number, info, context);
    else actions[number].sa_handler(number);
}

/// A handler's statements send records, so it cannot run while its own thread holds a lock of the probe's. A fault
/// cannot wait, since it would only happen again.
static void run_handler(int number, siginfo_t *info, void *context) {
    bool is_trap = number == SIGILL || number == SIGTRAP;  // On x86-64, and on arm64.
    bool is_fault = is_trap || number == SIGSEGV || number == SIGBUS || number == SIGFPE;
    if (this_thread.locks_held > 0 && !is_fault) this_thread.deferred_signals |= 1ULL << (number - 1);
    else call_handler(number, info, context);
}

void signals_deliver_deferred(void) {
    uint64_t deferred = __atomic_exchange_n(&this_thread.deferred_signals, 0, __ATOMIC_RELAXED);
    for (int number = 1; number < NSIG; number++)
        if (deferred >> (number - 1) & 1) call_handler(number, &(siginfo_t){.si_signo = number}, NULL);
}

int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *previous) {
    if (number <= 0 || number >= NSIG) return sigaction(number, action, previous);
    struct sigaction earlier = actions[number], watched;
    if (action && action->sa_handler != SIG_IGN && action->sa_handler != SIG_DFL) {
        // A signal may end a wait at any time, so the run is never taken for stuck.
        emit_kind(WireKindOutside);
        actions[number] = *action;
        watched = *action;
        watched.sa_sigaction = run_handler;
        watched.sa_flags |= SA_SIGINFO;
        action = &watched;
    }
    int failure = sigaction(number, action, previous);
    if (!failure && previous && previous->sa_sigaction == run_handler) *previous = earlier;
    return failure;
}

sighandler_t __wrap_signal(int number, sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, previous;
    return __wrap_sigaction(number, &action, &previous) ? SIG_ERR : previous.sa_handler;
}

// With no handler, this is how a program gives itself a deadline.
unsigned __wrap_alarm(unsigned seconds) {
    if (seconds) emit_kind(WireKindOutside);
    return alarm(seconds);
}

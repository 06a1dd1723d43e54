// Runs the program's own signal handlers, and delays them while their thread holds one of the probe's locks.
#include "internal.h"

/// The action that the program installed for each signal.
static struct sigaction actions[NSIG];

static void call_handler(int number, siginfo_t *info, void *context) {
    if (actions[number].sa_flags & SA_SIGINFO) actions[number].sa_sigaction(number, info, context);
    else actions[number].sa_handler(number);
}

/// Runs the program's handler, or defers it while the thread holds one of the probe's locks, which the handler's
/// statements would need in order to send records. A fault is never deferred, since it would only happen again.
static void run_handler(int number, siginfo_t *info, void *context) {
    bool is_trap = number == SIGILL || number == SIGTRAP;  // A trap is SIGILL on x86-64 and SIGTRAP on arm64.
    bool is_fault = is_trap || number == SIGSEGV || number == SIGBUS || number == SIGFPE;
    if (this_thread.locks_held > 0 && !is_fault) this_thread.deferred_signals |= 1ULL << (number - 1);
    else call_handler(number, info, context);
}

void signals_deliver_deferred(void) {
    uint64_t deferred = __atomic_exchange_n(&this_thread.deferred_signals, 0, __ATOMIC_RELAXED);
    for (int number = 1; number < NSIG; number++)
        if (deferred >> (number - 1) & 1) call_handler(number, &(siginfo_t){.si_signo = number}, NULL);
}

bool signals_is_handler(int number, const struct sigaction *action) {
    return number > 0 && number < NSIG && action && action->sa_handler != SIG_IGN && action->sa_handler != SIG_DFL;
}

int signals_set_action(int number, const struct sigaction *action, struct sigaction *previous) {
    if (number <= 0 || number >= NSIG) return sigaction(number, action, previous);
    struct sigaction earlier = actions[number], watched;
    if (signals_is_handler(number, action)) {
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

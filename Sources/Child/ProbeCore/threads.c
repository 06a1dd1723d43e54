// Each thread's slot in the shared memory, and the threads that the program starts.
#include "internal.h"
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

enum { signal_stack_size = 1 << 16 };

__thread ThreadState thread_state __attribute__((tls_model("initial-exec")));
static __thread WireThread overflow_slot;
static __thread ProbeWork own_thread_work;
static uint32_t slots_lock, threads_seen;
static pthread_key_t exit_key;
static void *signal_stacks[wire_thread_limit];

ProbeLocal *probe_local(void) { return &thread_state.local; }

// A stack overflow leaves no room for the handler that says which thread crashed.
static void give_signal_stack(uint32_t index) {
    if (!signal_stacks[index])
        signal_stacks[index] = (void *)syscall(
            SYS_mmap, NULL, signal_stack_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    syscall(SYS_sigaltstack, &(stack_t){.ss_sp = signal_stacks[index], .ss_size = signal_stack_size}, NULL);
}

WireThread *probe_thread(void) {
    if (thread_state.slot) return thread_state.slot;
    if (!channel) return &overflow_slot;
    probe_lock(&slots_lock);
    uint32_t index = 0;
    while (index < channel->slots_used && channel->threads[index].tid) index++;
    WireThread *slot = index < wire_thread_limit ? &channel->threads[index] : &overflow_slot;
    *slot = (WireThread){.tid = (int32_t)syscall(SYS_gettid), .number = ++threads_seen};
    if (index == channel->slots_used && index < wire_thread_limit)
        __atomic_store_n(&channel->slots_used, index + 1, __ATOMIC_RELEASE);
    probe_unlock(&slots_lock);
    thread_state.slot = slot;
    if (index < wire_thread_limit) give_signal_stack(index);
    pthread_setspecific(exit_key, slot);
    return slot;
}

static void thread_exits(void *slot) {
    if (own_thread_work.id) emit_work(WireKindEnded, own_thread_work.id);
    overflow_slot.number = ((WireThread *)slot)->number;
    thread_state.slot = &overflow_slot;
    __atomic_store_n(&((WireThread *)slot)->tid, 0, __ATOMIC_RELEASE);
}

void probe_set_context(ProbeContext context) {
    thread_state.local.context = context;
    probe_thread()->op = context.op;
}

ProbeWait probe_wait_begin(WireWait kind, int64_t target, bool is_timed) {
    WireThread *thread = probe_thread();
    ProbeWait previous = {thread->wait, thread->wait_is_timed, thread->wait_target};
    probe_wait_end((ProbeWait){kind, is_timed, target});
    return previous;
}

void probe_wait_end(ProbeWait previous) {
    WireThread *thread = probe_thread();
    thread->wait_is_timed = previous.is_timed;
    thread->wait_target = previous.target;
    thread->wait = previous.kind;
}

static void note_crash(int number) {
    WireThread *slot = thread_state.slot;
    if (channel && slot >= channel->threads && slot < channel->threads + wire_thread_limit && !channel->crashed_slot)
        channel->crashed_slot = (uint32_t)(slot - channel->threads) + 1;
    signal(number, SIG_DFL);
    raise(number);
}

void threads_install(void) {
    pthread_key_create(&exit_key, thread_exits);
    probe_thread();
    struct sigaction action = {.sa_handler = note_crash, .sa_flags = SA_ONSTACK | SA_NODEFER};
    int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT, SIGFPE};
    for (size_t index = 0; index < sizeof fatal / sizeof *fatal; index++) sigaction(fatal[index], &action, NULL);
}

typedef struct { void *(*routine)(void *); void *argument; ProbeWork work; } ThreadStart;

// The ThreadStart is never freed: under Thread Sanitizer this runs before the thread may call free.
static void *run_thread(void *argument) {
    ThreadStart *start = argument;
    probe_work_begin(start->work);
    own_thread_work = start->work;
    return start->routine(start->argument);
}

// Workers of the thread pool and libcurl's resolvers are not work in themselves.
static bool is_library_thread(void) {
    if (thread_state.local.quiet || thread_state.inside_dispatch || probe_is_network_code()) return true;
    void *callers[5];
    int count = backtrace(callers, 5);
    for (int index = 0; index < count; index++) {
        Dl_info info;
        if (dladdr(callers[index], &info) && strstr(info.dli_fname, "libdispatch.so")) return true;
    }
    return false;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *), void *argument) {
    if (!channel || is_library_thread()) return REAL(pthread_create)(thread, attributes, routine, argument);
    ThreadStart *start = malloc(sizeof *start);
    *start = (ThreadStart){routine, argument, probe_work_schedule((WireSchedule){.via = WireViaThread}, NULL)};
    int failure = REAL(pthread_create)(thread, attributes, run_thread, start);
    if (failure) probe_work_drop(start->work);
    return failure;
}

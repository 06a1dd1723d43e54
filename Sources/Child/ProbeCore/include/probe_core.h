// What the Swift half of the probe uses of the C half.
#pragma once
#include "probe_wire.h"
#include <stddef.h>

/// Whose code a thread is running.
typedef struct {
    uint32_t op;         // The operation that gets the credit for work scheduled from here.
    bool in_foundation;  // Inside a call into OperationQueue's machinery.
    bool in_network;     // Inside URLSession's machinery.
} ProbeContext;

/// What the operation hooks need to remember between one call and the next on a thread.
typedef struct {
    ProbeContext context;
    bool quiet;  // The probe itself is calling the program's getters.
    const void *_Nullable start_returned;
    const void *_Nullable starting;
    const void *_Nullable cancelling;
    bool is_adding_block;
    const char *_Nullable key_text;
    WireOrigin origin;
} ProbeLocal;

typedef struct { WireWait kind; bool is_timed; int64_t target; } ProbeWait;
typedef struct { int64_t id; ProbeContext context; } ProbeWork;
typedef struct { ProbeContext context; ProbeWait wait; int base; bool was_quiet; } ProbeFrame;

ProbeLocal *_Nonnull probe_local(void);
WireThread *_Nonnull probe_thread(void);
/// The place of the statement that called the one now running.
uint32_t probe_calling_place(void);
int64_t probe_now(void);
/// Stamps the record with time, thread and, unless it has one, the thread's place.
void probe_emit(WireRecord record, const void *_Nullable text, size_t length);
void probe_output(WireStream stream, const char *_Nonnull bytes, size_t length);

/// A lock that Thread Sanitizer cannot see, so that it orders none of the program's threads.
void probe_lock(uint32_t *_Nonnull word);
void probe_unlock(uint32_t *_Nonnull word);

ProbeWait probe_wait_begin(WireWait kind, int64_t target, bool is_timed);
void probe_wait_end(ProbeWait previous);
/// Returns whether to go ahead and sleep.
bool probe_note_sleep(double seconds);

/// True inside URLSession's own code, as opposed to a handler that the program gave it.
bool probe_is_network_code(void);
void probe_set_context(ProbeContext context);
ProbeWork probe_work_schedule(WireSchedule schedule, const void *_Nullable queue);
ProbeFrame probe_work_begin(ProbeWork work);
void probe_work_end(ProbeWork work, ProbeFrame frame);
void probe_work_drop(ProbeWork work);

/// Calls a Swift method that takes no arguments, through its address.
void probe_call(const void *_Nonnull method, const void *_Nonnull object);
bool probe_call_getter(const void *_Nonnull getter, const void *_Nonnull object);
void *_Nullable probe_symbol(const char *_Nonnull name);
/// The index of `method` in a class's table of methods, or -1.
long probe_method_slot(const void *_Nonnull type, const void *_Nullable method);
void probe_set_method(const void *_Nonnull type, long slot, const void *_Nonnull method);

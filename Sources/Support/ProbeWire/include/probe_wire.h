// The memory that oplab shares with a watched program. It is a ring and not a pipe, so that an event costs no
// system call and none is lost in a buffer when the program crashes.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define WIRE_ENUM(name, type) enum __attribute__((enum_extensibility(open))) name : type

enum {
    wire_descriptor = 3,
    wire_ring_words = 1 << 19,
    wire_text_limit = 4096,
    wire_thread_limit = 1024,
    wire_statement_budget = 20000,
    wire_main_thread = 1,
    // A place is a file number above these bits and a line below them.
    wire_line_bits = 24,
};

/// Stands for the address of the main dispatch queue.
static const int64_t wire_main_queue = 1;

typedef WIRE_ENUM(WireKind, uint16_t) {
    WireKindLabel,         // text: the label of `op`
    WireKindWill,          // text or a: key; detail: WireOrigin
    WireKindDid,           // the same; b: WireValue; c: another thread finished it during the read
    WireKindFlag,          // a: key; b: WireValue; c: the queue acted on it
    WireKindEnqueue,       // a: queue; b: the operation that added it
    WireKindStart,         // a: started by a queue; b: WireValue of isReady
    WireKindMain,
    WireKindCancel,
    WireKindSawCancel,
    WireKindDepend,        // a: the other operation
    WireKindUndepend,
    WireKindBarrier,       // a: queue
    WireKindQueue,         // a: queue; b: width; c: suspended; d: main; text: name
    WireKindScheduled,     // a: work; b: due; c: dispatch queue; d: block or interval; detail: WireVia and WireWork
    WireKindDue,           // a: work whose condition has come true
    WireKindBegan,         // a: work
    WireKindEnded,
    WireKindDropped,
    WireKindBlockCancelled,  // d: block
    WireKindStatement,     // a: column; b: depth
    WireKindOutput,        // a: WireStream; text: bytes
    WireKindSleep,         // b: nanoseconds
    WireKindHeld,          // a: column
    WireKindReleased,
    WireKindLastLine,
    WireKindOutside,       // The program deals with something that the probe cannot see.
    WireKindSampled,       // The flags asked for have all been read.
    WireKindLoadFailed,    // text: why
} WireKind;

typedef WIRE_ENUM(WireKey, int64_t) {
    WireKeyOther, WireKeyReady, WireKeyExecuting, WireKeyFinished, WireKeyCancelled
} WireKey;
typedef WIRE_ENUM(WireValue, int64_t) { WireValueUnknown, WireValueNo, WireValueYes } WireValue;
typedef WIRE_ENUM(WireOrigin, uint32_t) { WireOriginCode, WireOriginFoundation, WireOriginEmulated } WireOrigin;
typedef WIRE_ENUM(WireStream, int64_t) { WireStreamOut = 1, WireStreamError, WireStreamLog, WireStreamDisplay } WireStream;
typedef WIRE_ENUM(WireVia, uint32_t) {
    WireViaAsync, WireViaAfter, WireViaTimer, WireViaRunLoopTimer, WireViaSource, WireViaNotify, WireViaThread,
    WireViaNetwork, WireViaResume
} WireVia;
enum {
    wire_via_mask = 0xff,
    wire_work_repeats = 1 << 8,
    wire_work_serial = 1 << 9,
    wire_work_library = 1 << 10,  // Foundation scheduled it for its own purposes.
};
typedef WIRE_ENUM(WireWait, uint32_t) {
    WireWaitNothing, WireWaitSemaphore, WireWaitGroup, WireWaitSync, WireWaitOperation, WireWaitQueue,
    WireWaitRunLoop, WireWaitHold
} WireWait;

typedef struct {
    WireKind kind;
    uint16_t text_length;
    uint32_t detail, thread, op, place, padding;
    int64_t time, a, b, c, d;
} WireRecord;

/// What a thread is doing now. oplab reads it without the thread's help, which a stuck thread could not give.
typedef struct {
    int32_t tid;
    uint32_t number, op, place, last_place;
    WireWait wait;
    bool wait_is_timed, is_probe;
    int64_t wait_target, sync_queue;
    WireKey notifying_key;
    uint32_t notifying_op, notifying_place;
} WireThread;

typedef struct {
    uint64_t written __attribute__((aligned(64)));
    uint64_t read __attribute__((aligned(64)));
    int64_t start_time __attribute__((aligned(64)));
    uint32_t sample_requests, hold_released, crashed_slot, slots_used, thinned;
    WireThread threads[wire_thread_limit] __attribute__((aligned(64)));
    uint64_t ring[wire_ring_words];
} WireChannel;

/// oplab's side. Swift can reach neither C atomics nor arrays of this size, so these stand in.
typedef struct WireReader WireReader;
WireReader *wire_create(int *descriptor);
void wire_destroy(WireReader *reader);
bool wire_read(WireReader *reader, WireRecord *record, uint8_t *text);
bool wire_is_drained(WireReader *reader);
bool wire_is_thinned(WireReader *reader);
/// The monotonic clock, in nanoseconds, when the program's first line began; zero before.
int64_t wire_start_time(WireReader *reader);
int wire_thread_count(WireReader *reader);
WireThread wire_thread(WireReader *reader, int slot);
/// The slot of the thread that took a fatal signal, or -1.
int wire_crashed_slot(WireReader *reader);
void wire_request_sample(WireReader *reader);
void wire_release_hold(WireReader *reader);

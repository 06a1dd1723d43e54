// Defines the two variables that the whole probe reads, so that using them ties a file to no other code.
#include "internal.h"

WireChannel *channel;
__thread ThreadData this_thread __attribute__((tls_model("initial-exec")));

ProbeLocal *probe_local(void) { return &this_thread.local; }

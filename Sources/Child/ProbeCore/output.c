// Sends what the program prints through the ring, so that it keeps its true order with the other events.
#include "internal.h"
#include <stdio.h>

void probe_output(WireStream stream, const char *bytes, size_t length) {
    if (this_thread.local.quiet) return;
    for (size_t done = 0; done < length; done += wire_text_limit)
        probe_emit(
            (WireRecord){.kind = WireKindOutput, .op = this_thread.local.context.op, .payload.stream = stream},
            bytes + done, length - done);
}

/// Whether the program has pointed a standard descriptor elsewhere, after which its writes are left alone.
static bool is_redirected[STDERR_FILENO + 1];

ssize_t write(int descriptor, const void *bytes, size_t length) {
    bool is_standard = descriptor == STDOUT_FILENO || descriptor == STDERR_FILENO;
    if (!channel || !is_standard || is_redirected[descriptor]) return REAL(write)(descriptor, bytes, length);
    probe_output(descriptor, bytes, length);
    return (ssize_t)length;
}

int dup2(int from, int to) {
    if (to == STDOUT_FILENO || to == STDERR_FILENO) is_redirected[to] = true;
    return REAL(dup2)(from, to);
}

/// Receives what is written to a stream from unbuffered_stream.
static ssize_t write_stream(void *descriptor, const char *bytes, size_t length) {
    int number = (int)(intptr_t)descriptor;
    if (!channel || is_redirected[number]) return syscall(SYS_write, number, bytes, length);
    probe_output(number, bytes, length);
    return (ssize_t)length;
}

/// A replacement for stdout or stderr, since libc's own streams do not call the probe's write.
static FILE *unbuffered_stream(int descriptor) {
    FILE *stream = fopencookie((void *)(intptr_t)descriptor, "w", (cookie_io_functions_t){.write = write_stream});
    setvbuf(stream, NULL, _IONBF, 0);
    stream->_fileno = descriptor;
    return stream;
}

void output_install(void) {
    stdout = unbuffered_stream(STDOUT_FILENO);
    stderr = unbuffered_stream(STDERR_FILENO);
}

// Keeps stdout and stderr unbuffered, since a buffer would put output out of order with events, and lose it in a hang.
// The linker sends the program's calls of setvbuf, setbuf and setlinebuf here.
int __wrap_setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    return stream == stdout || stream == stderr ? 0 : setvbuf(stream, buffer, mode, size);
}

void __wrap_setbuf(FILE *stream, char *buffer) { __wrap_setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, BUFSIZ); }

void __wrap_setlinebuf(FILE *stream) { __wrap_setvbuf(stream, NULL, _IOLBF, 0); }

// Hides the probe's own lazy globals from Thread Sanitizer. The Swift runtime reports each use of one as a release and
// an acquire, which would order all of the program's threads and hide its races.
#include "internal.h"

/// The hook through which the Swift runtime reports a release.
extern void (*_swift_tsan_release)(const void *address);
/// The linker puts these at the two ends of the probe's own library.
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _end[] __attribute__((visibility("hidden")));

static void release_unless_ours(const void *address) {
    if ((const char *)address < __ehdr_start || (const char *)address >= _end) __tsan_release((void *)address);
}

void sanitizer_install(void) {
    if (__tsan_release && _swift_tsan_release) _swift_tsan_release = release_unless_ours;
}

// Gives Dispatch's pool the size that it has on Apple's systems, where a thread that blocks is replaced at once. On
// Linux the pool begins with one thread for each processor, and gains one a second.
#include "internal.h"
#include <pthread.h>
#include <string.h>

// libdispatch counts the processors with this call, and nothing else of Swift's does.
int pthread_getaffinity_np(pthread_t thread, size_t size, cpu_set_t *processors) {
    Dl_info caller;
    if (!dladdr(__builtin_return_address(0), &caller) || !strstr(caller.dli_fname, "libdispatch.so"))
        return REAL(pthread_getaffinity_np)(thread, size, processors);
    CPU_ZERO_S(size, processors);
    for (int index = 0; index < wire_pool_size; index++) CPU_SET_S(index, size, processors);
    return 0;
}

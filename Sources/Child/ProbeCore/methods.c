// Reads and replaces entries in a Swift class's table of methods.
#include "internal.h"
#include <sys/mman.h>

/// How a class's metadata begins where there is no Objective-C. The methods follow it.
typedef struct {
    uintptr_t kind;
    const void *superclass;
    uint32_t flags, instance_address_point, instance_size;
    uint16_t instance_alignment, reserved;
    uint32_t class_size, class_address_point;
} ClassHeader;

void probe_call(const void *method, const void *object) {
    ((SWIFT_CALL void (*)(SWIFT_SELF const void *))method)(object);
}

bool probe_call_getter(const void *getter, const void *object) {
    // Swift defines only the lowest bit of a Bool that it returns.
    return ((SWIFT_CALL uint8_t (*)(SWIFT_SELF const void *))getter)(object) & 1;
}

void *probe_symbol(const char *name) { return dlsym(RTLD_DEFAULT, name); }

long probe_method_slot(const void *type, const void *method) {
    const ClassHeader *header = type;
    long count = (header->class_size - header->class_address_point) / sizeof(void *);
    for (long slot = 0; method && slot < count; slot++)
        if (((const void *const *)type)[slot] == method) return slot;
    return -1;
}

void probe_set_method(const void *type, long slot, const void *method) {
    const void **entry = (const void **)type + slot;
    uintptr_t page_size = (uintptr_t)getpagesize();
    // The table may be in read-only memory.
    mprotect((void *)((uintptr_t)entry & ~(page_size - 1)), page_size, PROT_READ | PROT_WRITE);
    __atomic_store_n(entry, method, __ATOMIC_RELEASE);
}

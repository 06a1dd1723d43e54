// Tells URLSession's code from the program's, so that what URLSession schedules is not taken for the program's work.
#include "internal.h"
#include <execinfo.h>
#include <link.h>
#include <string.h>

/// How many callers to search for URLSession's code.
enum { caller_search_depth = 24 };

/// Where a library's machine code lies in memory.
typedef struct { uintptr_t start, end; } CodeRange;
static CodeRange network_code;
/// The program's libraries. Typed Swift has one for each input, up to as many files as a place can number.
static CodeRange program_code[1 << (32 - wire_line_bits)];
static int program_count;

static CodeRange code_range(const struct dl_phdr_info *library) {
    for (int index = 0; index < library->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[index];
        uintptr_t start = library->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
            return (CodeRange){start, start + segment->p_memsz};
    }
    return (CodeRange){0};
}

/// Records a loaded library's range if it is URLSession's or the program's. `count` counts the program's libraries.
static int find_code_ranges(struct dl_phdr_info *library, size_t size, void *count) {
    if (strstr(library->dlpi_name, "/libFoundationNetworking.so")) network_code = code_range(library);
    else if (strstr(library->dlpi_name, "/program.so")) program_code[(*(int *)count)++] = code_range(library);
    return *(int *)count == sizeof program_code / sizeof *program_code;
}

void network_code_locate(void) {
    int count = 0;
    dl_iterate_phdr(find_code_ranges, &count);
    __atomic_store_n(&program_count, count, __ATOMIC_RELEASE);
}

static bool is_program_code(uintptr_t address) {
    for (int index = __atomic_load_n(&program_count, __ATOMIC_ACQUIRE) - 1; index >= 0; index--)
        if (address >= program_code[index].start && address < program_code[index].end) return true;
    return false;
}

bool probe_is_network_code(void) {
    if (!network_code.end || this_thread.announces_own_work) return false;
    statements_settle();
    if (this_thread.local.context.in_network && this_thread.depth == this_thread.base) return true;
    // The nearest caller that is either URLSession's or the program's decides.
    void *callers[caller_search_depth];
    for (int index = 0, count = backtrace(callers, caller_search_depth); index < count; index++) {
        uintptr_t caller = (uintptr_t)callers[index];
        if (caller >= network_code.start && caller < network_code.end) return true;
        if (is_program_code(caller)) break;
    }
    return false;
}

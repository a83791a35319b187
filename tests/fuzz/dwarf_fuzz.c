/*
 * The header of a line table: the one part of a program's debug information that we read unaided.
 */
#include "tests/fuzz/fuzz.h"
#include "traces/symbols/checksums.c" // NOLINT(bugprone-suspicious-include)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hl_checksums found = find_in_header(data, size);
    require(!found.table || (found.table > data && found.table + found.size <= data + size));
    return 0;
}

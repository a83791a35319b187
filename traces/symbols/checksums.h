/* The MD5 sums of source files, which DWARF 5 can hold. clang writes them; gcc does not. */
#ifndef HL_TRACES_SYMBOLS_CHECKSUMS_H
#define HL_TRACES_SYMBOLS_CHECKSUMS_H

#include <elfutils/libdw.h>

enum {
    HL_CHECKSUM_SIZE = 16
};

/* The bytes of a unit's table of files. Zeroed, the unit has no sums. */
typedef struct hl_checksums {
    const uint8_t *table;
    size_t size;
} hl_checksums;

/* Finds a compilation unit's table of files. The result points into libdw's memory. */
hl_checksums hl_checksums_of_unit(Dwarf_Die *unit);

/* Whether one of the unit's files had this sum. */
bool hl_checksums_hold(hl_checksums checksums, const uint8_t sum[HL_CHECKSUM_SIZE]);

#endif

/* Tells the collector which file each piece of code comes from, under qemu-user. All need the lock.
 */
#ifndef HL_TRACES_RECORDER_QEMU_MAPPINGS_H
#define HL_TRACES_RECORDER_QEMU_MAPPINGS_H

#include <stdint.h>

/* Announces the mapping that holds the code at pc, unless the collector knows it. */
void hl_guest_mappings_report(uint64_t pc);

/* The program has mapped these addresses anew. */
void hl_guest_mappings_forget(uint64_t start, uint64_t size);

#endif

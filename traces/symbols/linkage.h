/* How a program was linked, which decides whether a preloaded library can see its calls. */
#ifndef HL_TRACES_SYMBOLS_LINKAGE_H
#define HL_TRACES_SYMBOLS_LINKAGE_H

#include <stdbool.h>

/* Whether it is an ELF program that starts without the dynamic loader. */
bool hl_program_is_static(const char *path);

/* Whether it is an ELF file of the 32-bit class. False if it cannot be read. */
bool hl_program_is_32_bit(const char *path);

#endif

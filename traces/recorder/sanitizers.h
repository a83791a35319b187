/* ASan, TSan and MSan need fixed ranges of memory, which Valgrind does not leave them. */
#ifndef HL_TRACES_RECORDER_SANITIZERS_H
#define HL_TRACES_RECORDER_SANITIZERS_H

#include "common/error.h"

/* Fails, with advice on `program`, if the ELF file at `path` holds or calls one of them. */
hl_status hl_sanitizers_refuse(const char *path, const char *program, hl_error *err);

#endif

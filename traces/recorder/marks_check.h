/* Tells from a program's file whether it may reach a HOTLOOP_START. */
#ifndef HL_TRACES_RECORDER_MARKS_CHECK_H
#define HL_TRACES_RECORDER_MARKS_CHECK_H

#include <stdbool.h>

/* False too if the file cannot be read, or is no ELF file. */
bool hl_marks_has_start(const char *path);

#endif

/* Names the files of a run, and says what they have in common. */
#ifndef HL_TRACES_INTERPOSE_SERIES_H
#define HL_TRACES_INTERPOSE_SERIES_H

#include <limits.h>
#include <sys/types.h>

#include "traces/events/process.h"

typedef struct hl_series {
    const char *output;
    uint64_t run;
    char host[HOST_NAME_MAX + 1];
} hl_series;

hl_status hl_series_open(hl_series *series, const char *output, hl_error *err);

/* As hl_naming_path. */
char *hl_series_path(const hl_series *series, size_t number);

/* All that can be said of a process before its first event. It points into the series. */
hl_process hl_series_process(const hl_series *series, pid_t id);

#endif

/* Finds the branch at which something first happens. */
#ifndef HL_SIM_HARDWARE_WAVE_TRIGGER_H
#define HL_SIM_HARDWARE_WAVE_TRIGGER_H

#include "sim/engine/rtl_build.h"
#include "sim/paths/loop_paths.h"
#include "traces/format/reader.h"

typedef struct hl_wave_trigger {
    enum {
        HL_AT_FUNCTION,
        HL_AT_ADMISSION,
        HL_AT_EVICTION,
        HL_AT_DROP,
        HL_AT_MISMATCH,
    } kind;
    const char *function;
    hl_id_prefix path;
} hl_wave_trigger;

/* "admit:ID", "evict:ID", "drop", "mismatch", "function:NAME" or a name. It points into `text`. */
hl_status hl_wave_trigger_parse(hl_wave_trigger *trigger, const char *text, hl_error *err);

/* One word, for a marker. */
const char *hl_wave_trigger_name(const hl_wave_trigger *trigger);

/* The detector starts empty where `run` does. Fails if the event never happens. */
hl_status hl_wave_trigger_find(uint64_t *branch, const hl_wave_trigger *trigger, const char *trace,
                               const hl_window *run, const hl_config *config, hl_notify *notify,
                               hl_error *err);

#endif

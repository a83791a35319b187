/* Finds the branch at which some event first happens, so that a waveform can be centred on it. */
#ifndef HL_SIM_HARDWARE_WAVE_TRIGGER_H
#define HL_SIM_HARDWARE_WAVE_TRIGGER_H

#include "sim/engine/rtl_build.h"
#include "sim/paths/loop_paths.h"
#include "traces/format/reader.h"
#include "traces/symbols/binaries.h"

typedef struct hl_wave_trigger {
    enum {
        HL_AT_FUNCTION,
        HL_AT_ADMISSION,
        HL_AT_EVICTION,
        HL_AT_DROP,
        HL_AT_MISMATCH,
    } kind;
    const char *function; /* for HL_AT_FUNCTION */
    hl_id_prefix path;    /* for an admission or an eviction */
} hl_wave_trigger;

/*
 * Takes "admit:ID", "evict:ID", "drop", "mismatch", "function:NAME" or a bare function name. The
 * trigger points into `text`.
 */
hl_status hl_wave_trigger_parse(hl_wave_trigger *trigger, const char *text, hl_error *err);

/* One static word, to label GTKWave's marker. */
const char *hl_wave_trigger_name(const hl_wave_trigger *trigger);

/*
 * Gives the branch's number in the whole trace. The detector starts empty at the start of `run`.
 * `notify` is told if the RTL has to be built. Fails if the event never happens.
 */
hl_status hl_wave_trigger_find(uint64_t *branch, const hl_wave_trigger *trigger, const char *trace,
                               const hl_binaries *binaries, const hl_window *run,
                               const hl_config *config, hl_notify *notify, hl_error *err);

#endif

/* GTKWave's save file: which signals to show, how, and where to look first. */
#ifndef HL_SIM_HARDWARE_WAVE_SAVE_FILE_H
#define HL_SIM_HARDWARE_WAVE_SAVE_FILE_H

#include <stdio.h>

#include "common/array.h"
#include "models/config/config.h"

/* Its first line. GTKWave puts its own there when the user saves. */
#define HL_SAVE_FILE_HEADING "[*] Written by hotloop wave. One nanosecond is one cycle.\n"

typedef struct hl_wave_signal {
    char name[160]; /* in full, without a range */
    unsigned width;
    bool is_vector;
} hl_wave_signal;

typedef struct hl_save_file {
    const hl_config *config;
    const char *wave, *own_name, *filters; /* three names in one folder */
    HL_ARRAY(hl_wave_signal) signals;      /* all that the waveform holds */
    uint64_t first_cycle, marked_cycle;
    const char *mark; /* what happens in that cycle, or NULL */
} hl_save_file;

/*
 * Leaves out any row whose signal the waveform lacks, and returns the first such signal's name, or
 * else NULL. The caller checks the stream for errors.
 */
const char *hl_save_file_write(const hl_save_file *save, FILE *stream);

#endif

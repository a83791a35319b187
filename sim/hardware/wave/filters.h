/* GTKWave's translate filters: files that give the text to show in place of a number. */
#ifndef HL_SIM_HARDWARE_WAVE_FILTERS_H
#define HL_SIM_HARDWARE_WAVE_FILTERS_H

#include <stdio.h>

#include "common/numbering.h"
#include "models/config/config.h"
#include "sim/engine/harness.h"
#include "traces/symbols/symbols.h"

typedef enum hl_wave_filter {
    HL_NO_FILTER,
    HL_NAME_KINDS,
    HL_NAME_FUNCTIONS,
    HL_NAME_PLACES,
    HL_NAME_HEADS,
    HL_NAME_OUTCOMES,
} hl_wave_filter;

enum {
    HL_LAST_FILTER = HL_NAME_OUTCOMES
};

/* An address, and the number of the latest branch that used it. */
typedef struct hl_address_use {
    uint64_t address, time;
} hl_address_use;

typedef struct hl_address_uses {
    hl_numbering values; /* as the RTL's signals hold them; numbers `latest` */
    HL_ARRAY(hl_address_use) latest;
} hl_address_uses;

/* All that a waveform may have to name. Zero it and set the first two. */
typedef struct hl_wave_filters {
    const hl_config *config;
    hl_symbols *symbols;
    hl_address_uses heads, places;
    hl_numbering functions; /* by entry and label */
    HL_ARRAY(const char *) labels;
} hl_wave_filters;

/*
 * Notes a branch before the window, whose number is `time`. Call it for every one: a head from long
 * before can still be on the stack.
 */
hl_status hl_wave_filters_pass(hl_wave_filters *filters, const hl_harness_branch *branch,
                               uint64_t time, hl_error *err);

/* Notes a branch in the window, and gives the number by which the waveform shows its function. */
hl_status hl_wave_filters_show(hl_wave_filters *filters, const hl_harness_branch *branch,
                               uint64_t time, uint32_t *function, hl_error *err);

/* The name of a filter's file, such as "kinds.txt". Not for HL_NO_FILTER. */
const char *hl_wave_filter_file(hl_wave_filter filter);

/* Writes that file's text. The caller checks the stream for errors. */
void hl_wave_filters_write(const hl_wave_filters *filters, hl_wave_filter filter, FILE *stream);

void hl_wave_filters_free(hl_wave_filters *filters); /* accepts a zeroed one */

#endif

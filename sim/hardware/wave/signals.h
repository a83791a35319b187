/* The signals that the save file shows, stage by stage. */
#ifndef HL_SIM_HARDWARE_WAVE_SIGNALS_H
#define HL_SIM_HARDWARE_WAVE_SIGNALS_H

#include "models/config/config.h"
#include "sim/hardware/wave/filters.h"

typedef enum hl_radix {
    HL_BINARY,
    HL_DECIMAL,
    HL_HEXADECIMAL,
} hl_radix;

/* A row with no signal starts a group. */
typedef struct hl_wave_row {
    const char *label;
    const char *signal; /* below the detector */
    hl_radix radix;
    hl_wave_filter filter;
    const char *top_bit; /* a signal to put above the first, or NULL */
    enum {
        HL_ALL_BITS,
        HL_HEAD_BITS,    /* of a whole key */
        HL_OUTCOME_BITS, /* its signature, and the mark `folded` above that */
    } part;
    enum {
        HL_ONE_SIGNAL,
        HL_ROW_EACH, /* in these two, # stands for the number of each way */
        HL_BIT_EACH,
        HL_ROW_EACH_LANE, /* and here for that of each lane */
    } ways;
    bool stands_out; /* coloured: it says when the rest of its group is valid */
    bool (*applies)(const hl_config *config); /* NULL: always */
} hl_wave_row;

/* Ends with a row that has no label. */
extern const hl_wave_row hl_wave_rows[];

#endif

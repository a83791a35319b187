/* A setup: which part of a trace is read, and how it is scored. */
#ifndef HL_SIM_STUDY_SETUP_H
#define HL_SIM_STUDY_SETUP_H

#include "models/score/scores.h"
#include "traces/format/reader.h"
#include "traces/symbols/binaries.h"

/* The window is kept as it was asked for, since where a function starts depends on the trace. */
typedef struct hl_setup {
    const char *start_at, *stop_at; /* or NULL */
    uint64_t skip, count, skip_branches, count_branches, thread;
    hl_scoring scoring;
} hl_setup;

#define HL_SETUP_DEFAULTS ((hl_setup){.scoring.top_k = HL_TOP_PATHS})

typedef struct hl_setup_option {
    const char *name; /* in study files and in SQL */
    size_t offset;
    uint64_t least; /* that can be asked for; 0 also stands for "not asked" */
} hl_setup_option;

/* The numbers of a setup. Ends with one that has no name. */
extern const hl_setup_option hl_setup_options[];

/* The field of `setup` that `option` describes. */
uint64_t hl_setup_get(const hl_setup *setup, const hl_setup_option *option);

/* Sets that field, without checking the value. */
void hl_setup_set(hl_setup *setup, const hl_setup_option *option, uint64_t value);

/*
 * HL_MISUSE if the window is given both in instructions and in branches, or no such thread can be.
 */
hl_status hl_setup_check(const hl_setup *setup, hl_error *err);

/* Whether it leaves out any part of a trace. */
bool hl_setup_has_bounds(const hl_setup *setup);

/*
 * The setup as a database knows it: "skip=1000,top_k=16". Options that are 0 are left out, so a new
 * option changes no old text. The caller frees it. NULL when memory runs out.
 */
char *hl_setup_format(const hl_setup *setup);

/* Reads the text of hl_setup_format back. It cuts the text up, and the setup points into it. */
hl_status hl_setup_parse(hl_setup *setup, char *text, hl_error *err);

/* The window to read of this trace. It searches the trace for any function, and may fail. */
hl_status hl_setup_window(const hl_setup *setup, const char *trace, const hl_binaries *binaries,
                          hl_window *window, hl_error *err);

#endif

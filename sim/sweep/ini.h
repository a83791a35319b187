/* Reads an INI file whose sections matter even when they are empty, and whose values are paths. */
#ifndef HL_SIM_SWEEP_INI_H
#define HL_SIM_SWEEP_INI_H

#include "common/error.h"

/* Both may change the texts that they are given. */
typedef struct hl_ini_taker {
    hl_status (*section)(void *context, char *heading, hl_error *err);
    hl_status (*key)(void *context, const char *name, char *value, hl_error *err);
    void *context;
} hl_ini_taker;

/* Puts "<path>:<line>: " in front of any error. */
hl_status hl_ini_read(const char *path, const hl_ini_taker *taker, hl_error *err);

#endif

/* What BOLT needs of a file, and the flags that supply it. */
#ifndef HL_SIM_OPTIMISERS_BOLT_NEEDS_H
#define HL_SIM_OPTIMISERS_BOLT_NEEDS_H

#include "sim/optimisers/training.h"

/* Fails if BOLT is missing or cannot take the file, and adds a warning if it would do badly. */
hl_status hl_bolt_needs_check(hl_training *training, hl_error *err);

#endif

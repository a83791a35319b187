/*
 * Trains on what a detector put out, and on nothing else: its entries are decoded from the ELF
 * files alone, be the detector a real block or the model.
 */
#ifndef HL_SIM_OPTIMISERS_DETECTED_H
#define HL_SIM_OPTIMISERS_DETECTED_H

#include "sim/hardware/decoded_dump.h"
#include "sim/optimisers/training.h"

/* The estimates of the entries so far. Zeroed, there were none. */
typedef struct hl_detected_weight {
    uint64_t total;
    uint64_t lost; /* may be of the code that was given, but cannot be decoded */
} hl_detected_weight;

/* HL_MISUSE, with the reason, if such a detector's entries cannot give a profile. */
hl_status hl_detected_check(const hl_config *config, hl_error *err);

/* Adds the model's entries for a process that had these modules. `binaries` may be NULL. */
hl_status hl_detected_add_model(hl_training *training, const hl_config *config,
                                const hl_detection *detection, const hl_module_map *modules,
                                const hl_binaries *binaries, hl_detected_weight *weight,
                                hl_error *err);

hl_status hl_detected_add_dump(hl_training *training, hl_decoded_dump *opened,
                               hl_detected_weight *weight, hl_error *err);

/* Adds to the remarks what the profile lacks, if anything, for coming from such a detector. */
hl_status hl_detected_remark(hl_training *training, const hl_config *config,
                             hl_detected_weight weight, hl_error *err);

#endif

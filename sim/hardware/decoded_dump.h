/* A dump with the code that it is about, as every command that takes a dump opens it. */
#ifndef HL_SIM_HARDWARE_DECODED_DUMP_H
#define HL_SIM_HARDWARE_DECODED_DUMP_H

#include "common/input_kind.h"
#include "sim/hardware/decoding.h"

/* Zeroed, it takes the log's last whole dump, and names nothing. */
typedef struct hl_dump_options {
    const char *const *programs; /* as for hl_load_map_place; ends in NULL, or is NULL */
    const char *records;         /* that DMA stored; or NULL */
    uint64_t number;             /* as for hl_table_dump_read */
} hl_dump_options;

/* It must not move. */
typedef struct hl_decoded_dump {
    hl_table_dump dump;
    hl_elf_code code;
    hl_decoding decoding;
    HL_ARRAY(char *) warnings; /* about what the result lacks, or may have wrong */
} hl_decoded_dump;

/* As hl_input_kind_of, but any other file that has a line of a dump is HL_INPUT_DUMP. */
hl_status hl_input_kind_or_dump(const char *path, hl_input_kind *kind, hl_error *err);

/* Reads and decodes. Fails if the code is evidently not what ran. The caller frees it even then. */
hl_status hl_decoded_dump_open(hl_decoded_dump *opened, const char *path,
                               const hl_dump_options *options, hl_error *err);

/*
 * The same in two steps, between which the caller may give `decoding` what a trace tells. Its
 * modules then place the files that the dump does not.
 */
hl_status hl_decoded_dump_read(hl_decoded_dump *opened, const char *path,
                               const hl_dump_options *options, hl_error *err);
hl_status hl_decoded_dump_decode(hl_decoded_dump *opened, const hl_dump_options *options,
                                 hl_error *err);

/* How much a table says of the run, by its own counts. */
typedef struct hl_dump_coverage {
    uint64_t sets, full_sets;             /* only a full set refuses or evicts a path */
    uint64_t weights[HL_WALK_HASHED + 1]; /* the estimates, by what is known of their entries */
    double accounted; /* their sum's share of the paths formed; NAN if the two do not compare */
} hl_dump_coverage;

hl_dump_coverage hl_decoded_dump_coverage(const hl_decoded_dump *opened);

void hl_decoded_dump_free(hl_decoded_dump *opened); /* accepts a zeroed one */

#endif

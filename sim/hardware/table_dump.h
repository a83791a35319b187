/* Reads what the block's driver printed, out of a console's log. docs/block.md has the format. */
#ifndef HL_SIM_HARDWARE_TABLE_DUMP_H
#define HL_SIM_HARDWARE_TABLE_DUMP_H

#include "models/detector/tally.h"
#include "sim/hardware/load_map.h"

#define HL_DUMP_MARK "@hl"

enum {
    HL_DUMP_FORMAT = 1,
    HL_DUMP_DRAINED_FORMAT = 2,
    HL_DUMP_CHECK_START = 0xffff
};

/* Continues a dump's checksum over a line, from its mark up to its star. */
uint32_t hl_dump_checksum(uint32_t check, const char *text, const char *end);

typedef struct hl_table_dump {
    hl_config config;  /* keys that are not the hardware's have their defaults */
    hl_entry *entries; /* config.entries of them */
    unsigned scale;
    uint64_t branches, paths, drops;
    bool wrapped; /* one of those three has lost its high bits */
    bool ranged;
    uint64_t first, last; /* of the range; first > last if the driver did not know it */
    hl_load_map loads;    /* empty unless the dump says where code lay */

    /* If the block drains. */
    hl_tally *tally;
    uint64_t records; /* in the tally */
    uint64_t taken;   /* out of the FIFO, by the block's count; any beyond `records` are missing */
    uint64_t lost;    /* at a full FIFO */
    bool waiting;     /* more were still in the FIFO */
    bool surplus;     /* a file of records went on beyond those that were missing */

    HL_ARRAY(hl_entry) recent; /* the tally's logged records that follow the previous dump */

    uint64_t number, total; /* this is dump `number` of the log's `total`, from 1 */
    hl_error skipped;       /* what is wrong with a later dump; empty if there is none */
} hl_table_dump;

/*
 * Reads dump `number` of the log, or for 0 the last that is whole. The path "-" is standard input.
 * The caller frees the dump, even if this fails.
 */
hl_status hl_table_dump_read(hl_table_dump *dump, const char *path, uint64_t number, hl_error *err);

/* Whether the file has any line of a dump, whole or not. */
bool hl_table_dump_is_in(const char *path);

/*
 * Adds the records in a file of words as DMA stored them, little-endian. It stops at a word of 0
 * where a record would start, or once the dump has as many as were taken. If the file and the
 * `recent` records are exactly those, the block was cleared after the previous dump, and the log's
 * older records are taken out of the sum.
 */
hl_status hl_table_dump_add_records(hl_table_dump *dump, const char *path, hl_error *err);

/* The table, with its records added, in the form that scoring takes. It points into the dump. */
hl_detection hl_table_dump_detection(const hl_table_dump *dump);

void hl_table_dump_free(hl_table_dump *dump); /* accepts a zeroed one */

#endif

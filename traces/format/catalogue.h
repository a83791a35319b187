/*
 * A trace file's table of contents, made by hopping from chunk header to chunk header. There is no
 * index at the end to lose, so a file that was cut short opens just as a whole one does.
 */
#ifndef HL_TRACES_FORMAT_CATALOGUE_H
#define HL_TRACES_FORMAT_CATALOGUE_H

#include "traces/format/chunk.h"
#include "traces/format/meta.h"
#include "traces/format/segment.h"

typedef struct hl_catalogue_entry {
    hl_position start;
    hl_chunk chunk;
} hl_catalogue_entry;

typedef struct hl_catalogue {
    hl_chunk_source source;
    hl_meta meta;
    HL_ARRAY(hl_catalogue_entry) segments;
    hl_position length;

    /* The listing stops at damage, which is an error only to one who reads that far. */
    bool damaged;
    hl_error flaw; /* why the trace is incomplete or damaged; empty if it is neither */
} hl_catalogue;

/* Messages give the byte but not the file's name. Close the catalogue even if this fails. */
hl_status hl_catalogue_open(hl_catalogue *catalogue, const char *path, hl_error *err);

hl_status hl_catalogue_read(hl_catalogue *catalogue, size_t number, hl_segment *segment,
                            hl_error *err);

void hl_catalogue_close(hl_catalogue *catalogue);

#endif

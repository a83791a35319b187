/*
 * A trace file's table of contents, made by hopping from chunk header to chunk header. There is no
 * index at the end to lose, so a file that was cut short opens just as a whole one does.
 */
#ifndef HL_TRACES_FORMAT_CONTENTS_H
#define HL_TRACES_FORMAT_CONTENTS_H

#include "traces/format/chunk.h"
#include "traces/format/meta.h"
#include "traces/format/segment.h"

typedef struct hl_contents_entry {
    hl_position start;
    hl_chunk chunk;
} hl_contents_entry;

typedef struct hl_contents {
    hl_chunk_source source;
    hl_meta meta;
    HL_ARRAY(hl_contents_entry) segments;
    hl_position length;

    /* The listing stops at damage, which is an error only if the trace is read that far. */
    bool damaged;
    hl_error flaw; /* why the trace is incomplete or damaged; empty if it is neither */
} hl_contents;

/*
 * Lists the segments and reads the metadata. Damage after the first chunk is a `flaw`, and no
 * failure. Messages give the byte but not the file's name. Close the contents even if this fails.
 */
hl_status hl_contents_open(hl_contents *contents, const char *path, hl_error *err);

/* Decodes one of the listed segments into `segment`, which the caller owns and may use again. */
hl_status hl_contents_read(hl_contents *contents, size_t number, hl_segment *segment,
                           hl_error *err);

/* Closes the file, and frees the list and the metadata. */
void hl_contents_close(hl_contents *contents);

#endif

/* How a decoded table dump is described. docs/commands/decode.md defines the keys. */
#ifndef HL_SIM_REPORT_DECODING_H
#define HL_SIM_REPORT_DECODING_H

#include "sim/hardware/alignment.h"
#include "sim/hardware/decoding.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"
#include "traces/symbols/sources.h"

/* The variants of the entries on the screen. */
enum {
    HL_WITH_TRUTH = 1, /* there is a trace */
    HL_WITH_NOTES = 2, /* some entry has a note */
};

extern const hl_fields hl_decoded_fields, hl_decoding_fields;

/* The source files of the code that was given, and those of the trace. */
typedef struct hl_decoding_sources {
    hl_sources of_code, of_trace;
} hl_decoding_sources;

/*
 * Adds to `result` the dump, its scores, and under `paths` its `top` hottest entries, or all for 0.
 * The first `listed` entries whose paths are known also get a listing of their source.
 */
hl_status hl_json_add_decoding(json_t *result, const hl_decoding *decoding, size_t top,
                               size_t listed, hl_decoding_sources *sources, hl_error *err);

/* Sets *rows to a new listing of the source of an entry whose path is known. */
hl_status hl_json_decoded_listing(json_t **rows, const hl_decoded *entry, hl_decoding_sources *both,
                                  hl_error *err);

/* For people: why the entry is not simply a path, as "folded"; or "". */
const char *hl_decoded_note(const hl_decoding *decoding, const hl_decoded *entry);

/* For people, where the head is not known: "...1a4" for its low bits, or "#1a4" for a hash. */
json_t *hl_json_stored_head(const hl_decoded *entry);

/* A new object. */
json_t *hl_json_alignment(const hl_alignment *alignment);

#endif

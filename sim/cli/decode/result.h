/* What `decode` found, as JSON and for people. */
#ifndef HL_SIM_CLI_DECODE_RESULT_H
#define HL_SIM_CLI_DECODE_RESULT_H

#include <jansson.h>

#include "sim/hardware/decoding.h"
#include "traces/symbols/sources.h"

/* The code's source files, and the trace's. */
typedef struct cli_decode_sources {
    hl_sources of[2];
} cli_decode_sources;

/* Describes the `top` hottest entries, and lists the source of the first `listed` that have one. */
hl_status cli_decoding_describe(json_t *document, const hl_decoding *decoding, size_t top,
                                size_t listed, cli_decode_sources *sources, hl_error *err);

void cli_decoding_print(const hl_decoding *decoding, json_t *document);

#endif

/* What `decode` prints for people. */
#ifndef HL_SIM_CLI_DECODE_SCREEN_H
#define HL_SIM_CLI_DECODE_SCREEN_H

#include "sim/report/decoding.h"

/* Prints a document from hl_json_add_decoding, and adds to its rows what only the screen shows. */
void cli_decoding_print(const hl_decoding *decoding, const hl_alignment *alignment,
                        json_t *document);

#endif

/* Files that people take for traces, and why import cannot read each. */
#ifndef HL_TRACES_IMPORT_REFUSALS_H
#define HL_TRACES_IMPORT_REFUSALS_H

#include <stddef.h>
#include <stdint.h>

/* Says what the file is, if its first bytes settle that; otherwise NULL. */
const char *hl_refusal_by_signature(const uint8_t *start, size_t size);

/* Says what the file seems to be, once no importer has recognised it; otherwise NULL. */
const char *hl_refusal_by_contents(const uint8_t *start, size_t size);

#endif

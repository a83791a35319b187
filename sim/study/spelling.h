/* A configuration as the one line of text by which a database knows it. */
#ifndef HL_SIM_STUDY_SPELLING_H
#define HL_SIM_STUDY_SPELLING_H

#include "models/config/keys.h"

enum {
    HL_KEY_COUNT = sizeof(hl_config) / sizeof(uint32_t)
};

typedef struct hl_spelling {
    char text[48 * HL_KEY_COUNT];
} hl_spelling;

/* "entries=256,ways=4,...", with every key; --set takes it. */
hl_spelling hl_spelling_of(const hl_config *config);

/* Only the keys that --set must be given to make `from` into `to`; "" if there are none. */
hl_spelling hl_spelling_between(const hl_config *from, const hl_config *to);

/* Keys that the text lacks, being younger than it, get their defaults. */
hl_status hl_spelling_parse(hl_config *config, const char *text, hl_error *err);

#endif

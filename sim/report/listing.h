/* How the lines that a path runs through are described. docs/commands/show.md defines the keys. */
#ifndef HL_SIM_REPORT_LISTING_H
#define HL_SIM_REPORT_LISTING_H

#include "sim/paths/listing.h"
#include "sim/report/fields.h"
#include "sim/report/values.h"

/* The variants of a listing on the screen. */
enum {
    HL_WITH_LINES = 1, /* some row has a source line */
    HL_WITH_TEXT = 2,  /* and some line's text could be read */
};

extern const hl_fields hl_listing_row_fields;

/* A new array with an object for each row. */
json_t *hl_json_listing(const hl_listing *listing);

/* A new object with a path of the profile, and under `rows` the listing that was made of it. */
json_t *hl_json_listed_path(const hl_profile *profile, const hl_path *path,
                            const hl_listing *listing);

#endif

/* How the lines that a path runs through are described. docs/commands/show.md defines the keys. */
#ifndef HL_SIM_JSON_LISTING_H
#define HL_SIM_JSON_LISTING_H

#include "sim/analysis/listing.h"
#include "sim/json/values.h"

/* An array with an object for each row. */
json_t *hl_json_listing(const hl_listing *listing);

#endif

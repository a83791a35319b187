/* How the lines that a path runs through are described. docs/commands/show.md defines the keys. */
#ifndef HL_SIM_REPORT_LISTING_H
#define HL_SIM_REPORT_LISTING_H

#include "sim/paths/listing.h"
#include "sim/report/values.h"

/* An array with an object for each row. */
json_t *hl_json_listing(const hl_listing *listing);

#endif

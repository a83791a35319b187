/* Reads the XML file that Helgrind or DRD wrote for one process. */
#ifndef HL_SIM_THREADS_RACES_DOCUMENT_H
#define HL_SIM_THREADS_RACES_DOCUMENT_H

#include "sim/threads/races/races.h"

/*
 * Adds the stream's reports to the races; the caller closes it. `name` is for messages, and NULL
 * calls the file by its process. Damage is noted as a flaw, and is no failure. A process that calls
 * exec leaves its file cut short, which is no flaw if the next program's file is read after it.
 */
hl_status hl_races_read(hl_races *races, FILE *stream, const char *name, hl_error *err);

#endif

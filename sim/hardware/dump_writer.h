/* Writes a simulated detector's output as the block's driver would print it. */
#ifndef HL_SIM_HARDWARE_DUMP_WRITER_H
#define HL_SIM_HARDWARE_DUMP_WRITER_H

#include "models/detector/detection.h"
#include "traces/format/reader.h"

/* Fails as hl_dump_write would for the configuration or the path, before any work is done. */
hl_status hl_dump_check(const char *path, const hl_config *config, hl_error *err);

/*
 * Writes a dump that hl_table_dump_read reads back, of what was found in that window of the trace.
 * It also says where each module was loaded.
 */
hl_status hl_dump_write(const char *path, const hl_config *config, const hl_detection *found,
                        const char *trace, const hl_window *window, hl_error *err);

#endif

/* Configurations as INI files. docs/commands/config.md defines the format. */
#ifndef HL_MODELS_CONFIG_FILE_H
#define HL_MODELS_CONFIG_FILE_H

#include <stdio.h>

#include "models/config/config.h"

/* Sets the keys that the file names and keeps the rest. Errors read "a.ini:3: unknown key ...". */
hl_status hl_config_load(hl_config *config, const char *path, hl_error *err);

/* The same from an open stream, which messages call `name`. */
hl_status hl_config_read(hl_config *config, FILE *stream, const char *name, hl_error *err);

/*
 * Writes every key, so that the file keeps its meaning when defaults change. The caller checks the
 * stream for errors.
 */
void hl_config_write(const hl_config *config, FILE *stream);

#endif

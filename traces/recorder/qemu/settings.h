/* What `hotloop record` tells the plug-in, as the options of -plugin; see qemu_launch.c. */
#ifndef HL_TRACES_RECORDER_QEMU_SETTINGS_H
#define HL_TRACES_RECORDER_QEMU_SETTINGS_H

#include "common/array.h"

typedef HL_ARRAY(const char *) hl_plugin_words;

typedef struct hl_plugin_settings {
    const char *collector; /* its socket */
    const char *machine;
    const char *name;      /* the command's first word */
    const char *arguments; /* how many more it has; they end QEMU's own command */

    /* Under qemu-user. */
    const char *program;    /* its file */
    hl_plugin_words follow; /* the command that takes an exec on: PATH ARGV0 ARGS... are added */

    /* Under qemu-system. */
    const char *log;         /* the descriptor of the file in which QEMU logs traps */
    hl_plugin_words modules; /* each is "START END OFFSET INODE PATH" */
} hl_plugin_settings;

/* Reads the options, which must outlive the settings. False if any that is needed is missing. */
bool hl_plugin_settings_read(hl_plugin_settings *settings, int count, char **options);

/* Tells the collector which program this process runs. Needs the lock. */
void hl_plugin_describe_process(const hl_plugin_settings *settings);

#endif

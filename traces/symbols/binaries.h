/* Files that a user offers for naming code: copies of programs and libraries, and debug files. */
#ifndef HL_TRACES_SYMBOLS_BINARIES_H
#define HL_TRACES_SYMBOLS_BINARIES_H

#include "traces/format/modules.h"

typedef struct hl_binary {
    const char *path;
    hl_file_id id;
    bool has_code; /* false for what objcopy --only-keep-debug writes */
    bool is_used;  /* some map that it was offered to has its build */
} hl_binary;

/* Zeroed, there are none; free(items) releases it. Where one is only read, NULL is none too. */
typedef HL_ARRAY(hl_binary) hl_binaries;

/* Fails if the file cannot be read. The path must outlive the list. */
hl_status hl_binaries_add(hl_binaries *binaries, const char *path, hl_error *err);

/* Fills a zeroed list with the same files, none of them used yet. */
hl_status hl_binaries_copy(hl_binaries *copy, const hl_binaries *binaries, hl_error *err);

/* The last file of that build that has code, or that has none; NULL if there is no such file. */
const char *hl_binaries_find(const hl_binaries *binaries, const hl_file_id *id, bool has_code);

/* Notes which of the files are of a build in the map. */
void hl_binaries_note_use(hl_binaries *binaries, const hl_module_map *map);

/* Fails if a file is of no build in any map so far. */
hl_status hl_binaries_check_used(const hl_binaries *binaries, hl_error *err);

#endif

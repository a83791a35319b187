/*
 * The text of source files, withheld where it may no longer be what was compiled. Check every frame
 * that will be shown before asking for any line: one failed check withholds its whole file.
 */
#ifndef HL_TRACES_SYMBOLS_SOURCES_H
#define HL_TRACES_SYMBOLS_SOURCES_H

#include "traces/symbols/symbols.h"

typedef struct hl_source_file {
    const char *path;    /* as the compiler gave it */
    const char *problem; /* why its text is withheld; NULL if it is not */
    char *text;          /* a NUL ends each line */
    HL_ARRAY(size_t) starts;
    struct timespec modified, changed;
    uint8_t checksum[HL_CHECKSUM_SIZE];
    bool from_folder;
} hl_source_file;

/* Set the first two, and zero the rest. */
typedef struct hl_sources {
    hl_symbols *symbols;
    const char *folder; /* NULL, or where to look first; the dates of files there do not count */
    HL_ARRAY(hl_source_file) files;
} hl_sources;

/* Reads the file of one of the address's frames, and checks it. False when memory runs out. */
bool hl_sources_check(hl_sources *sources, const hl_frame *frame, uint64_t address, uint64_t time);

/*
 * The same for a place that is known only by its file and line. It is checked against each module
 * whose debug information names that file, or only against `module`. If none does, it is not read.
 */
bool hl_sources_check_place(hl_sources *sources, hl_source_line place, const char *module);

/* The file with this path, valid until the next check; NULL unless it has been checked. */
const hl_source_file *hl_sources_find(const hl_sources *sources, const char *path);

/*
 * The text of a line without its line break, which the sources own. NULL if it is unknown or
 * withheld.
 */
const char *hl_sources_line(const hl_sources *sources, hl_source_line source);

/* Frees the files' texts, but not the symbols. */
void hl_sources_free(hl_sources *sources);

#endif

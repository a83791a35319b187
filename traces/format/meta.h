/* What a trace holds besides branches, and the records of a META chunk that carry it. */
#ifndef HL_TRACES_FORMAT_META_H
#define HL_TRACES_FORMAT_META_H

#include "traces/format/members.h"
#include "traces/format/modules.h"

/* Where a trace came from. */
typedef struct hl_origin {
    const char *architecture;   /* "x86-64", "x86", "riscv32", ...; empty if unknown */
    const char *source;         /* "valgrind", or the name of the imported format */
    const char *const *command; /* the program and its arguments, ending in NULL; may be NULL */
    uint64_t process;           /* its process id; 0 if unknown */
    hl_run_place place;         /* zeroed if it is part of no run */
} hl_origin;

/* How the run ended. Trace files store these numbers. */
typedef enum hl_ending_kind {
    HL_ENDED_INPUT,       /* an import read all of its input */
    HL_ENDED_EXIT,        /* `detail` is the exit status */
    HL_ENDED_EXEC,        /* another program took its place */
    HL_ENDED_WINDOW,      /* the part that was asked for is all there */
    HL_ENDED_SIGNAL,      /* `detail` is the fatal signal */
    HL_ENDED_VANISHED,    /* kill -9, or Valgrind itself failed */
    HL_ENDED_INTERRUPTED, /* the user cut the recording short */
    HL_ENDED_PARTIAL,     /* an import's input was cut short, or said that it was incomplete */
    HL_ENDED_DEADLOCK,    /* its threads waited for one another, and it was killed */
} hl_ending_kind;

typedef struct hl_ending {
    hl_ending_kind kind;
    uint32_t detail;
} hl_ending;

/* Whether a trace that ended so holds all that was asked for. */
bool hl_ending_is_complete(hl_ending ending);

/* "the program exited with status 0", "the program was killed by SIGSEGV", ... */
void hl_ending_describe(hl_ending ending, char *text, size_t size);

typedef struct hl_thread_end {
    uint32_t thread;
    uint64_t insns; /* retired after its last branch */
    uint64_t time;  /* how many branches of all threads came before its end */
} hl_thread_end;

/* Zeroed, it is empty. */
typedef struct hl_meta {
    hl_origin origin;
    hl_module_map modules;
    HL_ARRAY(hl_thread_end) threads;
    hl_member_list member_list; /* only in a recorder's first file */
    hl_ending ending;
    bool ended;    /* whether `ending` was read */
    bool complete; /* as the writer judged it; false until the ending is read */
} hl_meta;

/* Each of these appends to the contents of a META chunk. */
void hl_meta_put_origin(hl_bytes *out, const hl_origin *origin);
void hl_meta_put_module(hl_bytes *out, const hl_module *module, uint64_t time);
void hl_meta_put_thread_end(hl_bytes *out, hl_thread_end end);
void hl_meta_put_member_list(hl_bytes *out, const hl_member_list *member_list);
void hl_meta_put_ending(hl_bytes *out, hl_ending ending);

/* Adds a chunk's records to meta, skipping those of unknown kinds. */
hl_status hl_meta_read(hl_meta *meta, hl_cursor records, hl_error *err);

/* Adds the modules and thread ends of a trace that follows after `branches` of this one. */
hl_status hl_meta_append(hl_meta *meta, const hl_meta *later, uint64_t branches, hl_error *err);

/* Frees all that was read into it. */
void hl_meta_free(hl_meta *meta);

#endif

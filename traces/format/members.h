/*
 * What ties the files of a run together. Each file states its own place in the run, and the first
 * one ends with a member list of the others. Neither holds a file's name, so a run can be renamed.
 */
#ifndef HL_TRACES_FORMAT_MEMBERS_H
#define HL_TRACES_FORMAT_MEMBERS_H

#include "traces/format/bytes.h"

/* Under mpirun each rank has a recorder of its own, and so its own first file and member list. */
typedef struct hl_run_place {
    uint64_t run;      /* the same in all files of a run, in all ranks */
    uint64_t recorder; /* the same in all files that one hotloop wrote; 0 if no place is stated */
    uint32_t rank;     /* as the launcher told the recorder */
    uint32_t ranks;    /* 0 if the recorder was no rank; at least rank + 1 otherwise */
    uint32_t number;   /* the last one in its name; 0 for the recorder's first file */
    uint32_t parent;   /* the id of the process's parent; 0 if unknown */
} hl_run_place;

typedef struct hl_run_member {
    uint32_t number;
    uint64_t process;
    uint64_t insns; /* 0 for an event file */
    char *program;  /* its argv[0] */
} hl_run_member;

/* Zeroed, it is empty. */
typedef struct hl_member_list {
    HL_ARRAY(hl_run_member) members; /* all but the first file */
    uint64_t unrecorded;             /* processes that are known to have run, and have no file */
} hl_member_list;

/* Append the fields of a record, and read them back. A cursor notes its own failure. */
void hl_run_place_put(hl_bytes *fields, const hl_run_place *place);
hl_run_place hl_run_place_read(hl_cursor *fields);
void hl_member_list_put(hl_bytes *fields, const hl_member_list *member_list);
void hl_member_list_read(hl_member_list *member_list, hl_cursor *fields);

/* Adds a member, with a copy of its program's name. False when memory runs out. */
bool hl_member_list_add(hl_member_list *member_list, hl_run_member member);

/* Frees the members, and leaves it empty. */
void hl_member_list_free(hl_member_list *member_list);

#endif

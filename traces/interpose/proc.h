/* What /proc says of a live process and its threads. Any of them may vanish at any moment. */
#ifndef HL_TRACES_INTERPOSE_PROC_H
#define HL_TRACES_INTERPOSE_PROC_H

#include <stdio.h>
#include <sys/types.h>

#include "traces/format/modules.h"

typedef struct hl_task_id {
    pid_t process, id;
} hl_task_id;

typedef struct hl_task_times {
    uint64_t running, ready; /* nanoseconds on a processor, and waiting for one */
} hl_task_times;

/* Reads a thread's schedstat. False if it has gone, or the kernel keeps no such figures. */
bool hl_task_read_times(hl_task_id task, hl_task_times *times);

/* 'R', 'S', 'T' and so on, as ps has it; 0 if it has gone. */
char hl_task_state(hl_task_id task);

typedef struct hl_task_futex {
    uint64_t site; /* where it is blocked in one; 0 if it is not, or we may not look */
    bool timed;
    bool shared; /* another process could wake it */
} hl_task_futex;

/* Reads which futex call, if any, the thread is blocked in. */
hl_task_futex hl_task_futex_of(hl_task_id task);

/* Bit n - 1 says that signal n has a handler. All are set if that is unknown. */
uint64_t hl_proc_caught_signals(pid_t process);

/* Whether it is known to be in another network namespace, where our abstract socket is not. */
bool hl_proc_has_other_network(pid_t process);

/* The command line, which ends in NULL. The caller frees it as one block. NULL without memory. */
const char **hl_proc_command(pid_t process);

/* Reads the executable mappings of files, one by one. Set `stream` with hl_proc_open_maps. */
typedef struct hl_maps_reader {
    FILE *stream;
    char *line;
    size_t room;
} hl_maps_reader;

/* Opens /proc/PID/maps. NULL if it cannot, which the reader takes as an empty list. */
FILE *hl_proc_open_maps(pid_t process);

/*
 * Gives the next mapping, without a file id. Its path lasts until the next call. False after the
 * last.
 */
bool hl_maps_next(hl_maps_reader *maps, hl_module *module, uint64_t *inode);

/* Closes the stream, and frees the line. */
void hl_maps_close(hl_maps_reader *maps);

#endif

/*
 * The folder DATABASE.tasks, in which each task of a job array has a database of its own. That
 * holds the task's points, so a task needs neither the study file nor the shared database.
 */
#ifndef HL_SIM_STUDY_SLURM_TASKS_H
#define HL_SIM_STUDY_SLURM_TASKS_H

#include <linux/limits.h>

#include "sim/study/database.h"

typedef struct hl_tasks {
    char folder[PATH_MAX - NAME_MAX]; /* absolute */
} hl_tasks;

typedef struct hl_task_path {
    char text[PATH_MAX];
} hl_task_path;

/* The database exists; the folder need not. */
hl_status hl_tasks_locate(hl_tasks *tasks, const char *database, hl_error *err);

hl_task_path hl_tasks_path(const hl_tasks *tasks, const char *name);

/* Merges every task's file. Adds to *files and, as hl_merge_from does, to *gained. */
hl_status hl_tasks_merge(const hl_tasks *tasks, hl_database *db, int64_t *files, int64_t *gained,
                         hl_error *err);

/* Replaces the tasks' files, which must have been merged, by `count` that share the queue. */
hl_status hl_tasks_split(const hl_tasks *tasks, hl_database *db, int64_t count, hl_error *err);

/* Writes run.sh, which runs task number $SLURM_ARRAY_TASK_ID with this very program. */
hl_status hl_tasks_write_script(const hl_tasks *tasks, hl_error *err);

#endif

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

/* Works out the folder's path. The database must exist; the folder need not. */
hl_status hl_tasks_locate(hl_tasks *tasks, const char *database, hl_error *err);

/* The path of a file in the folder. */
hl_task_path hl_tasks_path(const hl_tasks *tasks, const char *name);

/*
 * Merges every task's file into `db`. Adds their number to *files, and to *gained as hl_merge_from
 * does.
 */
hl_status hl_tasks_merge(const hl_tasks *tasks, hl_database *db, int64_t *files, int64_t *gained,
                         hl_error *err);

/*
 * Writes `count` task files, each with an equal part of the queue. It deletes the old ones, which
 * must have been merged.
 */
hl_status hl_tasks_split(const hl_tasks *tasks, hl_database *db, int64_t count, hl_error *err);

/* Writes run.sh, which runs task number $SLURM_ARRAY_TASK_ID with this very program. */
hl_status hl_tasks_write_script(const hl_tasks *tasks, hl_error *err);

#endif

/* A column has the name of the JSON key that fills it. */
#include "sim/study/thread_tables.h"

#include <stdlib.h>

#include "common/array.h"

#define THREAD "process INTEGER, rank INTEGER, thread INTEGER, who TEXT"
#define SITE "function TEXT, module TEXT, file TEXT, line INTEGER"
#define EXTENT "start_seconds REAL, end_seconds REAL"
#define HEAP "allocations INTEGER, bytes INTEGER, peak_bytes INTEGER, live_bytes INTEGER"

/* The table of runs is last, so that a merge can tell the new ones until then. */
static const struct {
    const char *name, *columns;
} tables[] = {
    {"thread_times",
     THREAD ", name TEXT, runtime INTEGER, " EXTENT ", waits INTEGER, seconds REAL,\n"
            "  running_seconds REAL, ready_seconds REAL, blocked_seconds REAL, lock_seconds REAL,\n"
            "  condition_seconds REAL, join_seconds REAL, barrier_seconds REAL, mpi_seconds REAL,\n"
            "  asleep_seconds REAL, idle_seconds REAL, spinning_seconds REAL"},
    {"thread_waits", "state TEXT, type TEXT, object TEXT, " SITE ",\n"
                     "  waits INTEGER, seconds REAL, spinning_seconds REAL, " EXTENT},
    {"locks", "lock INTEGER, name TEXT, variable TEXT, type TEXT, process INTEGER, rank INTEGER,\n"
              "  " SITE ", threads INTEGER, acquisitions INTEGER, contended INTEGER,\n"
              "  held_seconds REAL, held_instructions INTEGER, wait_seconds REAL,\n"
              "  longest_wait_seconds REAL, " EXTENT},
    {"lock_holders", "lock INTEGER, " THREAD ", " SITE ",\n"
                     "  acquisitions INTEGER, held_seconds REAL, held_instructions INTEGER,\n"
                     "  blocking_seconds REAL"},
    {"deadlock_steps", "deadlock INTEGER, kind TEXT, step INTEGER, " THREAD ",\n"
                       "  holds TEXT, wants TEXT, " SITE ", stack TEXT, held_stack TEXT,\n"
                       "  at_seconds REAL"},
    {"parallel_regions",
     "kind TEXT, " SITE ", phases INTEGER, threads INTEGER,\n"
     "  longest_seconds REAL, mean_seconds REAL, imbalance REAL, lost_seconds REAL,\n"
     "  slowest TEXT, " EXTENT},
    {"critical_path", THREAD ", state TEXT, type TEXT, object TEXT, " SITE ",\n"
                             "  seconds REAL, serial_seconds REAL, " EXTENT},
    {"messages", "sender INTEGER, receiver INTEGER, messages INTEGER, bytes INTEGER,\n"
                 "  late_messages INTEGER, late_seconds REAL, caused_seconds REAL"},
    {"late_senders", "sender INTEGER, receiver INTEGER, " SITE ",\n"
                     "  receive_function TEXT, receive_file TEXT, receive_line INTEGER,\n"
                     "  late_messages INTEGER, late_seconds REAL, caused_seconds REAL, " EXTENT},
    {"heap_threads", THREAD ", " HEAP},
    {"heap_sites", SITE ", " HEAP},
    {"thread_runs",
     "name TEXT, path TEXT, command TEXT, version TEXT, clock TEXT, complete INTEGER,\n"
     "  not_observable TEXT, processes INTEGER, ranks INTEGER, threads INTEGER,\n"
     "  processors INTEGER, seconds REAL, thread_seconds REAL, all_orders_searched INTEGER,\n"
     "  PRIMARY KEY (run)"},
};

hl_status hl_thread_tables_create(hl_database *db, hl_error *err)
{
    for (size_t i = 0; i < HL_LENGTH(tables); i++)
        HL_TRY(hl_database_run(db, err,
                               "CREATE TABLE IF NOT EXISTS main.%s (run TEXT NOT NULL,\n  %s)",
                               tables[i].name, tables[i].columns));
    return HL_OK;
}

hl_status hl_thread_tables_forget(hl_database *db, const char *run, hl_error *err)
{
    for (size_t i = 0; i < HL_LENGTH(tables); i++)
        HL_TRY(hl_database_run(db, err, "DELETE FROM main.%s WHERE run = %Q", tables[i].name, run));
    return HL_OK;
}

/* Copies the columns that both files have. */
static hl_status merge_table(hl_database *db, const char *table, hl_error *err)
{
    char *columns = NULL;
    hl_status status =
        hl_database_text(db, &columns, err,
                         "SELECT group_concat(printf('\"%%w\"', name))"
                         " FROM pragma_table_info(%Q, 'main')"
                         " WHERE name IN (SELECT name FROM pragma_table_info(%Q, 'other'))",
                         table, table);
    if (status == HL_OK && *columns)
        status = hl_database_run(db, err,
                                 "INSERT INTO main.%s (%s) SELECT %s FROM other.%s"
                                 " WHERE run NOT IN (SELECT run FROM main.thread_runs)",
                                 table, columns, columns, table);
    free(columns);
    return status;
}

hl_status hl_thread_tables_merge(hl_database *db, hl_error *err)
{
    int64_t has_runs;
    HL_TRY(hl_database_number(db, &has_runs, err,
                              "SELECT count(*) FROM pragma_table_info('thread_runs', 'other')"));
    if (!has_runs)
        return HL_OK;
    HL_TRY(hl_thread_tables_create(db, err));
    for (size_t i = 0; i < HL_LENGTH(tables); i++)
        HL_TRY(merge_table(db, tables[i].name, err));
    return HL_OK;
}

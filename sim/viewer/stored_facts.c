/* The table `profiles` says what the facts about each trace were gathered from. */
#include "sim/viewer/stored_facts.h"

#include <stdlib.h>
#include <string.h>

#include "sim/engine/results_version.h"
#include "sim/report/field_table.h"
#include "sim/study/trace_file.h"

// clang-format off
/* With a `window` or several `processes`, they are right, but of another part than the views show. */
#define STORED(F) \
    F(window,          TEXT,  JSON, IF(*text_in(row, "setup"), text_in(row, "setup"))) \
    F(processes,       COUNT, JSON, strtoull(text_in(row, "processes"), NULL, 10)) \
    F(other_version,   FLAG,  JSON, strcmp(text_in(row, "version"), hl_results_version) != 0) \
    F(other_recording, FLAG,  JSON, found->hash && strcmp(text_in(row, "trace_hash"), found->hash) != 0)
HL_FIELDS(hl_stored_facts_fields, STORED, .name = "StoredFacts");
// clang-format on

typedef struct lookup {
    const char *hash; /* of the file as it is now; NULL if that is not known */
    json_t *row;
} lookup;

/* Empty for NULL, and for a column that an older database lacks. */
static const char *text_in(sqlite3_stmt *row, const char *column)
{
    for (int i = 0; i < sqlite3_column_count(row); i++)
        if (strcmp(sqlite3_column_name(row, i), column) == 0)
            return hl_row_text(row, i);
    return "";
}

static hl_status take_profile(void *context, sqlite3_stmt *row, hl_error *err)
{
    (void)err;
    lookup *found = context;
    HL_SET_FIELDS(found->row = json_object(), STORED);
    return HL_OK;
}

static hl_status make_hash(void **out, hl_viewer_input *trace, hl_error *err)
{
    hl_trace_file file;
    hl_status status = hl_trace_file_identify(&file, trace->path, err);
    free(file.path);
    HL_TRY(status);
    *out = strdup(file.hash);
    return *out ? HL_OK : hl_fail_memory(err);
}

static const char *hash_of(hl_viewer_input *trace)
{
    static const hl_cache_kind kind = {make_hash, free};
    void *hash;
    hl_error unreadable; /* its own views say so */
    return hl_viewer_input_cached(trace, &kind, &hash, &unreadable) == HL_OK ? hash : NULL;
}

json_t *hl_json_stored_facts(hl_database *db, const char *subject, hl_viewer_input *trace)
{
    lookup found = {trace && trace->kind == HL_INPUT_TRACE ? hash_of(trace) : NULL, json_null()};
    hl_error no_profiles;
    (void)hl_database_each(db, take_profile, &found, &no_profiles,
                           "SELECT * FROM profiles WHERE subject = %Q LIMIT 1", subject);
    return found.row;
}

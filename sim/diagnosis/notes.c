/* Notes come from the same tables as findings do, so a database gives those of the runs in it. */
#include "sim/diagnosis/notes.h"

#include <string.h>

#include "common/array.h"
#include "common/text.h"
#include "sim/report/field_table.h"

// clang-format off
#define NOTE(F) \
    F(input, TEXT, JSON, input) \
    F(note,  TEXT, JSON, hl_json_owned_text(text))
HL_FIELDS(hl_note_fields, NOTE, .name = "DiagnosisNote");
// clang-format on

/* Each gives a file or NULL, and a sentence. */
static const struct {
    bool incomplete;
    const char *query;
} kinds[] = {
    {true, "SELECT subject, 'The trace is incomplete: ' || flaw || '.'"
           " FROM profiles WHERE NOT complete"},
    {true, "SELECT DISTINCT trace_path, 'The trace was incomplete when it was swept.'"
           " FROM results WHERE NOT complete AND NOT replaced"},
    {true, "SELECT path, 'The run is incomplete, so what its threads did at the end is not known.'"
           " FROM thread_runs WHERE NOT complete"},
    {true, "SELECT NULL, 'The check of ' || command || ' for races is incomplete: ' || flaw || '.'"
           " FROM race_checks WHERE NOT complete"},
    {true, "SELECT NULL, printf('%s failed with status %d when it was checked, so races may be"
           " missing.', command, exit_status) FROM race_checks WHERE complete AND exit_status"},
    {true, "SELECT subject, 'Some of its drained records are not in the sum.' FROM dumps"
           " WHERE lost_records OR missing_records"},
    {false, "SELECT NULL, printf('Reports on %s that suppressions hid were not judged: %d.',"
            " command, hidden) FROM race_checks WHERE hidden"},
    {false,
     "SELECT NULL, printf('Doubtful races in %s were left out: %d.', command, count(*))"
     " FROM races JOIN race_checks c ON c.id = race_check WHERE doubt NOTNULL GROUP BY c.id"},
    {false, "SELECT subject, 'Loops, phases and the detector were judged only in the window '"
            " || setup || '; the viewer shows the whole trace.' FROM profiles WHERE setup NOTNULL"},
    {false, "SELECT DISTINCT subject, 'Its loops were stored by a release that took them from the"
            " order of addresses, so their figures may be wrong. Diagnose the trace again.'"
            " FROM loops WHERE depth ISNULL"},
    {false, "SELECT subject, 'No loop ran.' FROM profiles"
            " WHERE subject NOT IN (SELECT subject FROM loops)"},
    {false, "SELECT subject, printf('Contention among its %d threads was not judged: a trace runs"
            " them one at a time. ''hotloop threads'' records it on real clocks.', threads)"
            " FROM profiles WHERE threads > 1 AND subject NOT IN (SELECT path FROM thread_runs)"},
    {false, "SELECT path, 'Contention was not judged: the run is on the instruction clock, one"
            " thread at a time. ''hotloop threads'' records it on real clocks.'"
            " FROM thread_runs WHERE seconds ISNULL"},
    {false, "SELECT thread_runs.path, 'Not observable: ' || value || '.'"
            " FROM thread_runs, json_each(not_observable)"},
    {false, "SELECT NULL, printf('Points that failed or are missing were not judged: %d.', n) FROM"
            " (SELECT count(DISTINCT point) AS n FROM all_points"
            "  WHERE status IN ('failed', 'missing') AND NOT replaced) WHERE n"},
    {false, "SELECT subject, 'A dump holds counts of paths and nothing else, so trip counts,"
            " recursion, phases and the detector''s accuracy were not judged.' FROM dumps"},
    {false, "SELECT subject, 'Its counts passed 2^32, so drops and the table''s size were not"
            " judged.' FROM dumps WHERE formed ISNULL"},
    {false, "SELECT NULL, 'It holds no results to diagnose.' WHERE NOT EXISTS (SELECT 1 FROM points"
            " UNION ALL SELECT 1 FROM profiles UNION ALL SELECT 1 FROM thread_runs"
            " UNION ALL SELECT 1 FROM race_checks UNION ALL SELECT 1 FROM dumps)"},
};

typedef struct note_context {
    json_t *result;
    const char *input;
    bool name_subjects, incomplete;
} note_context;

void hl_notes_add_text(json_t *result, const char *input, char *text)
{
    HL_SET_FIELDS(hl_json_new_row(json_object_get(result, "notes")), NOTE);
}

static hl_status take_note(void *context, sqlite3_stmt *row, hl_error *err)
{
    (void)err;
    const note_context *n = context;
    const char *subject = n->name_subjects ? basename(hl_row_text(row, 0)) : "";
    hl_notes_add_text(n->result, n->input,
                      hl_text_format("%s%s%s", subject, *subject ? ": " : "", hl_row_text(row, 1)));
    if (n->incomplete)
        json_object_set_new(n->result, "complete", json_false());
    return HL_OK;
}

hl_status hl_notes_add(json_t *result, hl_database *db, const char *input, hl_notes_scope scope,
                       hl_error *err)
{
    for (size_t i = 0; i < HL_LENGTH(kinds); i++) {
        note_context context = {result, input, scope != HL_NOTES_ON_INPUT, kinds[i].incomplete};
        if (!kinds[i].incomplete || scope != HL_NOTES_ON_PROGRAM)
            HL_TRY(hl_database_each(db, take_note, &context, err, "%s", kinds[i].query));
    }
    return HL_OK;
}

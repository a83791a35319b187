/* hotloop query: reads a results database with SQL. */
#include "sim/cli/commands.h"
#include "sim/cli/support/sql_rows.h"
#include "sim/study/user_query.h"

/* Reads all rows before printing any, so that a slow pager never keeps a sweep from writing. */
static hl_status print_rows(hl_database *db, sqlite3_stmt *statement, cli_format format,
                            hl_error *err)
{
    json_t *names = cli_rows_names(statement), *rows = json_array();
    hl_status status;
    while ((status = hl_query_step(db, statement, err)) == HL_OK)
        json_array_append_new(rows, cli_rows_object(statement, names));
    json_t *document = json_pack("{so so}", "columns", names, "rows", rows);
    if (status == HL_END && format == CLI_JSON)
        cli_print_json(document);
    else if (status == HL_END)
        status = cli_rows_print(rows, names, format, err);
    json_decref(document);
    return status;
}

static hl_status run(cli_call *call, hl_error *err)
{
    cli_format format = CLI_TEXT;
    const cli_option options[] = {CLI_FORMAT_OPTIONS(&format), {0}};
    HL_TRY(cli_parse(call, options, err));
    hl_database db;
    sqlite3_stmt *statement = NULL;
    hl_status status = hl_database_open(&db, call->operands[0], HL_DATABASE_READ, err);
    if (status == HL_OK)
        status = hl_query_prepare(&db, &statement, call->operands[1], err);
    if (status == HL_OK)
        status = print_rows(&db, statement, format, err);
    sqlite3_finalize(statement);
    hl_database_close(&db);
    return status;
}

const cli_command cli_query_command = {
    .name = "query",
    .summary = "read a results database with SQL",
    .operands = "DATABASE SQL",
    .about =
        "Runs one statement, which can only read. The view 'results' has a row for each trace\n"
        "and configuration, 'means' averages those over traces and seeds, and\n"
        "'interval_results' has the scores over time.",
    .example = "hotloop query study.db 'SELECT entries, overlap FROM means ORDER BY entries'",
    .operand_count = 2,
    .run = run,
};

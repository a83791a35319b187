/* A rule is a user's SQL: it can only read, and its time, its rows and its values are bounded. */
#include "sim/diagnosis/findings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/text.h"
#include "sim/diagnosis/message.h"
#include "sim/report/field_table.h"
#include "sim/study/user_query.h"

enum {
    STEPS_PER_CHECK = 1000, /* of SQLite's machine, between looks at the clock */
    MAX_VALUE_BYTES = 1 << 20,
    MAX_FINDINGS = 10000, /* of one rule in one input */
};

// clang-format off
#define FINDING(F)                                                                                 \
    F(rule,     TEXT,    CSV,          rule->name)                                                 \
    F(severity, ONE_OF("error, warning, hint"), CSV,          rule->severity)                      \
    F(share,    SHARE,   CSV,          IF(json_is_number(share), part))                            \
    F(input,    TEXT,    CSV,          input)                                                      \
    F(subject,  TEXT,    CSV,          subject ? subject : input)                                  \
    F(title,    TEXT,    CSV,          message_in(messages, HL_RULE_TITLE))                        \
    F(evidence, TEXT,    CSV,          message_in(messages, HL_RULE_EVIDENCE))                     \
    F(advice,   TEXT,    CSV,          message_in(messages, HL_RULE_ADVICE))                       \
    F(link,     TEXT,    CSV,          message_in(messages, HL_RULE_LINK))                         \
    F(function, TEXT,    NULLABLE CSV, text_in(row, "function"))                                   \
    F(file,     TEXT,    NULLABLE CSV, text_in(row, "file"))                                       \
    F(line,     INTEGER, CSV,          IF(line > 0, line))                                         \
    F(where,    TEXT,    NULLABLE CSV, where_of(row, line))                                        \
    F(program,  TEXT,    NULLABLE CSV, json_null())                                                \
    F(values,   ANY("Record<string, number | string | null>"), JSON,         json_incref(row))
HL_FIELDS(hl_finding_fields, FINDING, .name = "Finding", .csv = "*, link, complete, program");
// clang-format on

typedef struct rule_query {
    const hl_rule *rule;
    hl_database *db;
    sqlite3_stmt *query;
    double deadline;
    int saved_length_limit;
} rule_query;

/* Processor time, so that a busy machine does not fail a good rule. */
static double seconds_used(void)
{
    struct timespec clock;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock);
    return (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
}

static int is_overdue(void *context)
{
    return seconds_used() > ((const rule_query *)context)->deadline;
}

static hl_status bind_threshold(const rule_query *q, hl_error *err)
{
    for (int i = 1; i <= sqlite3_bind_parameter_count(q->query); i++) {
        const char *name = sqlite3_bind_parameter_name(q->query, i);
        if (!name || strcmp(name, ":threshold") != 0)
            return hl_misuse(err, "the only parameter is :threshold, not %s", name ? name : "?");
        sqlite3_bind_double(q->query, i, q->rule->threshold);
    }
    return HL_OK;
}

/* End it even if this fails. */
static hl_status begin_query(rule_query *q, const hl_rule *rule, hl_database *db, hl_error *err)
{
    *q = (rule_query){rule, db, .deadline = seconds_used() + rule->time_limit};
    q->saved_length_limit = sqlite3_limit(db->sql, SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
    sqlite3_progress_handler(db->sql, STEPS_PER_CHECK, is_overdue, q);
    HL_TRY(hl_database_run(db, err, "PRAGMA query_only = ON"));
    HL_TRY(hl_query_prepare(db, &q->query, rule->texts[HL_RULE_QUERY], err));
    return bind_threshold(q, err);
}

static hl_status end_query(rule_query *q, hl_status status, hl_error *err)
{
    sqlite3 *sql = q->db->sql;
    if (status != HL_OK && sqlite3_errcode(sql) == SQLITE_INTERRUPT)
        status = hl_fail(err, "the query takes longer than its time_limit of %g seconds",
                         q->rule->time_limit);
    sqlite3_finalize(q->query);
    sqlite3_progress_handler(sql, 0, NULL, NULL);
    sqlite3_set_authorizer(sql, NULL, NULL);
    sqlite3_limit(sql, SQLITE_LIMIT_LENGTH, q->saved_length_limit);
    sqlite3_exec(sql, "PRAGMA query_only = OFF", NULL, NULL, NULL);
    if (status != HL_OK)
        hl_error_prefix(err, "%s", q->rule->path);
    return status;
}

static json_t *value_of(sqlite3_stmt *row, int column)
{
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_INTEGER)
        return json_integer(sqlite3_column_int64(row, column));
    if (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(row, column)))
        return json_real(sqlite3_column_double(row, column));
    return type == SQLITE_TEXT ? hl_json_text(hl_row_text(row, column)) : json_null();
}

/* Of two columns with one name, the later counts. Before the first step, all are null. */
static json_t *row_of(sqlite3_stmt *query)
{
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(query); i++)
        json_object_set_new(row, sqlite3_column_name(query, i),
                            sqlite3_data_count(query) ? value_of(query, i) : json_null());
    return row;
}

/* Appends the rule's messages to an array, in the order of hl_rule_key. */
static hl_status add_messages(json_t *messages, const hl_rule *rule, const json_t *row,
                              hl_error *err)
{
    for (hl_rule_key key = 0; key <= HL_RULE_LINK; key++) {
        bool is_link = key == HL_RULE_LINK;
        const char *pattern = rule->texts[key] ? rule->texts[key] : is_link ? "view=findings" : "";
        char *text;
        hl_status status =
            hl_message_fill(&text, pattern, row, is_link ? HL_MESSAGE_LINK : HL_MESSAGE_PROSE, err);
        if (status != HL_OK) {
            hl_error_prefix(err, "%s", hl_rule_key_names[key]);
            return status;
        }
        json_array_append_new(messages,
                              hl_json_owned_text(hl_text_format("%s%s", is_link ? "#" : "", text)));
        free(text);
    }
    return HL_OK;
}

static hl_status check(const rule_query *q, hl_error *err)
{
    json_t *row = row_of(q->query), *messages = json_array();
    hl_status status = json_object_get(row, "share")
                           ? add_messages(messages, q->rule, row, err)
                           : hl_misuse(err, "the query gives no column named 'share'");
    json_decref(row);
    json_decref(messages);
    return status;
}

hl_status hl_rule_check(const hl_rule *rule, hl_database *db, hl_error *err)
{
    rule_query q;
    hl_status status = begin_query(&q, rule, db, err);
    return end_query(&q, status == HL_OK ? check(&q, err) : status, err);
}

static const char *text_in(const json_t *row, const char *column)
{
    return json_string_value(json_object_get(row, column));
}

static json_t *message_in(const json_t *messages, hl_rule_key key)
{
    return json_incref(json_array_get(messages, key));
}

static json_t *where_of(const json_t *row, json_int_t line)
{
    const char *file = text_in(row, "file"), *place = text_in(row, "place");
    if (file && line > 0)
        return hl_json_owned_text(hl_text_format("%s:%lld", basename(file), line));
    return hl_json_text(place ? place : text_in(row, "function"));
}

static hl_status add_finding(const hl_rule *rule, json_t *row, const char *input,
                             const char *subject, json_t *findings, hl_error *err)
{
    const json_t *share = json_object_get(row, "share");
    if (json_is_string(share))
        return hl_misuse(err, "'share' is text, not a number from 0 to 1");
    double part = fmin(json_number_value(share), 1);
    if (json_is_number(share) && part < rule->threshold)
        return HL_OK;
    subject = subject ? subject : text_in(row, "subject");
    json_int_t line = json_integer_value(json_object_get(row, "line"));
    json_t *messages = json_array();
    hl_status status = add_messages(messages, rule, row, err);
    if (status == HL_OK)
        HL_SET_FIELDS(hl_json_new_row(findings), FINDING);
    json_decref(messages);
    return status;
}

hl_status hl_rule_run(const hl_rule *rule, hl_database *db, const char *input, const char *subject,
                      json_t *findings, hl_error *err)
{
    rule_query q;
    size_t most = json_array_size(findings) + MAX_FINDINGS;
    hl_status status = begin_query(&q, rule, db, err);
    while (status == HL_OK && (status = hl_query_step(db, q.query, err)) == HL_OK) {
        json_t *row = row_of(q.query);
        status = add_finding(rule, row, input, subject, findings, err);
        json_decref(row);
        if (json_array_size(findings) > most)
            status = hl_fail(err, "the rule finds more than %d things", MAX_FINDINGS);
    }
    return end_query(&q, status == HL_END ? HL_OK : status, err);
}

typedef struct ranked {
    json_t *finding;
    bool is_error;
    double share; /* -1 for none */
    size_t position;
} ranked;

static int worst_first(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    if (a->is_error != b->is_error)
        return a->is_error ? -1 : 1;
    if (a->share != b->share)
        return a->share > b->share ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

hl_status hl_findings_rank(json_t *findings, hl_error *err)
{
    size_t count = json_array_size(findings);
    ranked *order = calloc(count + 1, sizeof *order);
    if (!order)
        return hl_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        json_t *finding = json_incref(json_array_get(findings, i));
        const json_t *share = json_object_get(finding, "share");
        order[i] = (ranked){finding, strcmp(text_in(finding, "severity"), "error") == 0,
                            json_is_null(share) ? -1 : json_number_value(share), i};
    }
    qsort(order, count, sizeof *order, worst_first);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(findings, i, order[i].finding);
    free(order);
    return HL_OK;
}

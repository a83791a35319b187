/* The screen: what the block saw, its hottest paths, their source, and the scores. */
#include <inttypes.h>
#include <string.h>

#include "sim/cli/decode/result.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"

static const char *text_at(const json_t *row, const char *key)
{
    return json_string_value(json_object_get(row, key));
}

static void print_heading(const hl_decoding *decoding)
{
    const hl_table_dump *dump = decoding->dump;
    if (dump->total > 1)
        printf("Dump %" PRIu64 " of %" PRIu64 ". ", dump->number, dump->total);
    printf("The block saw %s and %s, and dropped %s%s.\n",
           hl_counted(dump->branches, "branch").text, hl_counted(dump->paths, "path").text,
           dump->drops ? hl_grouped(dump->drops).text : "none",
           dump->wrapped ? " (all modulo 2^32)" : "");
    if (dump->ranged && dump->first <= dump->last)
        printf("It watched only 0x%" PRIx64 " to 0x%" PRIx64 ".\n", dump->first, dump->last);
    else if (dump->ranged)
        puts("It watched only a range of addresses.");
    printf("It uses %s of its %s.\n", hl_grouped(decoding->score.credit_count).text,
           hl_counted(dump->config.entries, "entry").text);
}

static const char *note_on(const hl_decoding *decoding, const hl_decoded *entry)
{
    if (entry->walk.result == HL_WALK_HASHED)
        return entry->path ? "" : "a hash";
    if (entry->path || entry->symbols || !decoding->code->segments.count)
        return entry->credit->key.folded ? "folded" : "";
    return entry->walk.result == HL_WALK_AMBIGUOUS ? "several heads fit"
           : entry->walk.result == HL_WALK_MISFIT  ? "does not fit the code"
                                                   : "outside the code";
}

/* Returns whether the row has a note. */
static bool add_cells(json_t *row, const hl_decoding *decoding, const hl_decoded *entry)
{
    const char *outcomes = text_at(row, "outcomes"), *note = note_on(decoding, entry);
    if (entry->path)
        cli_add_shape(row);
    else
        json_object_set_new(row, "shape",
                            json_string(!outcomes   ? "?"
                                        : *outcomes ? outcomes
                                                    : "-"));
    if (!entry->symbols)
        json_object_set_new(row, "where",
                            entry->walk.result == HL_WALK_HASHED
                                ? json_sprintf("#%" PRIx64, entry->credit->key.head)
                                : json_sprintf("...%" PRIx64, entry->credit->key.head));
    json_object_set_new(row, "note", json_string(note));
    return *note;
}

static void print_paths(const hl_decoding *decoding, json_t *rows)
{
    bool has_notes = false, has_folded = false;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        has_notes |= add_cells(json_array_get(rows, i), decoding, &decoding->entries[i]);
        has_folded |= decoding->entries[i].credit->key.folded;
    }
    bool counts = decoding->dump->config.weight == HL_WEIGHT_COUNT;
    cli_column columns[9] = {{"id", "path", CLI_ID},
                             {"share", NULL, CLI_SHARE},
                             {"estimate", counts ? NULL : "instructions", CLI_COUNT}};
    cli_column *next = &columns[3];
    if (decoding->profile)
        *next++ = (cli_column){"true_weight", "true", CLI_COUNT};
    *next++ = (cli_column){"shape", "outcomes", CLI_WORDS};
    *next++ = (cli_column){"label", "function", CLI_WORDS};
    *next++ = (cli_column){"where", "head", CLI_WORDS};
    if (has_notes)
        *next = (cli_column){"note", NULL, CLI_WORDS};
    putchar('\n');
    cli_print_table(rows, columns);
    puts(CLI_SHAPE_LEGEND);
    if (has_folded && !decoding->dump->config.key_bits)
        puts("folded: too long for the signature, or through an indirect jump; only a trace can "
             "spell it out");
}

/* Each is blank where it has nothing to say. */
static void add_source_cells(json_t *row)
{
    const char *kind = text_at(row, "kind"), *file = text_at(row, "file");
    const char *text = text_at(row, "text");
    json_int_t line = json_integer_value(json_object_get(row, "line"));
    bool inlined = json_integer_value(json_object_get(row, "depth")) > 0;
    bool falls = kind && strcmp(kind, "not-taken") == 0;
    json_object_set_new(row, "branch", json_string(falls ? "not taken" : kind ? kind : ""));
    json_object_set_new(row, "frame",
                        json_sprintf("%s%s", inlined ? "└ " : "", text_at(row, "label")));
    json_object_set_new(row, "where",
                        file && line ? json_sprintf("%s:%lld", basename(file), line)
                                     : json_string(""));
    json_object_set_new(row, "source", json_string(text ? text + strspn(text, " \t") : ""));
}

static void print_source(json_t *path)
{
    static const cli_column columns[] = {
        {"address", NULL, CLI_WORDS}, {"branch", NULL, CLI_WORDS}, {"frame", "function", CLI_WORDS},
        {"where", "line", CLI_WORDS}, {"source", NULL, CLI_WORDS}, {0},
    };
    json_t *rows = json_object_get(path, "rows");
    if (!rows)
        return;
    for (size_t i = 0; i < json_array_size(rows); i++)
        add_source_cells(json_array_get(rows, i));
    printf("\nPath %.8s, %.1f%%:\n", text_at(path, "id"),
           100 * json_number_value(json_object_get(path, "share")));
    cli_print_table(rows, columns);
}

static void print_scores(json_t *scores)
{
    static const cli_column columns[] = {
        {"overlap", NULL, CLI_DECIMAL},     {"ceiling", NULL, CLI_DECIMAL},
        {"top_weight", NULL, CLI_DECIMAL},  {"aliased", NULL, CLI_DECIMAL},
        {"precision", NULL, CLI_DECIMAL},   {"recall", NULL, CLI_DECIMAL},
        {"count_error", NULL, CLI_DECIMAL}, {0},
    };
    json_t *rows = json_pack("[O]", scores);
    puts("\nAgainst the trace:");
    cli_print_table(rows, columns);
    json_decref(rows);
}

void cli_decoding_print(const hl_decoding *decoding, json_t *document)
{
    json_t *rows = json_object_get(document, "paths");
    print_heading(decoding);
    if (json_array_size(rows))
        print_paths(decoding, rows);
    for (size_t i = 0; i < json_array_size(rows); i++)
        print_source(json_array_get(rows, i));
    if (decoding->profile)
        print_scores(json_object_get(document, "scores"));
}

/* The screen: what the block saw, its hottest paths and loops, their source, and the scores. */
#include "sim/cli/decode/screen.h"

#include <inttypes.h>
#include <string.h>

#include "sim/cli/support/named_loops.h"
#include "sim/cli/support/paths.h"
#include "sim/cli/support/table.h"
#include "sim/cli/support/terminal.h"
#include "sim/report/detector.h"
#include "sim/report/listing.h"
#include "sim/report/naming.h"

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
    if (dump->tally)
        printf("Its table and %s add up to %s; it lost %s.\n",
               hl_counted(dump->records, "record").text,
               hl_counted(decoding->score.credit_count, "distinct path").text,
               dump->lost ? hl_counted(dump->lost, "record").text : "no record");
    else
        printf("It uses %s of its %s.\n", hl_grouped(decoding->score.credit_count).text,
               hl_counted(dump->config.entries, "entry").text);
}

/* Returns whether the row has a note. */
static bool add_cells(json_t *row, const hl_decoding *decoding, const hl_decoded *entry)
{
    const char *outcomes = cli_text_at(row, "outcomes"), *note = hl_decoded_note(decoding, entry);
    if (entry->path)
        cli_add_shape(row);
    else
        json_object_set_new(row, "shape",
                            json_string(!outcomes   ? "?"
                                        : *outcomes ? outcomes
                                                    : "-"));
    if (!entry->symbols)
        json_object_set_new(row, "where", hl_json_stored_head(entry));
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
    unsigned variant = (decoding->profile ? HL_WITH_TRUTH : 0) | (has_notes ? HL_WITH_NOTES : 0);
    const char *layout = counts ? NULL : "id, share, estimate as instructions, *";
    hl_columns columns;
    putchar('\n');
    cli_print_table(rows,
                    hl_fields_columns(&columns, &hl_decoded_fields, HL_ON_SCREEN, variant, layout));
    puts(CLI_SHAPE_LEGEND);
    if (has_folded && !decoding->dump->config.key_bits)
        puts("folded: too long for the signature, or through an indirect jump; only a trace can "
             "spell it out");
}

static void print_loops(json_t *rows)
{
    for (size_t i = 0; i < json_array_size(rows); i++)
        cli_add_iteration_cells(json_array_get(rows, i), json_array_get(rows, i));
    puts("\nLoops, by their own instructions:");
    cli_print_rows(rows, &hl_named_loop_fields, 0);
    puts(CLI_ITERATIONS_LEGEND);
}

/* Each is blank where it has nothing to say. */
static void add_source_cells(json_t *row)
{
    const char *kind = cli_text_at(row, "kind"), *file = cli_text_at(row, "file");
    const char *text = cli_text_at(row, "text");
    json_int_t line = json_integer_value(json_object_get(row, "line"));
    bool inlined = json_integer_value(json_object_get(row, "depth")) > 0;
    bool falls = kind && strcmp(kind, "not-taken") == 0;
    json_object_set_new(row, "kind", json_string(falls ? "not taken" : kind ? kind : ""));
    json_object_set_new(row, "frame",
                        json_sprintf("%s%s", inlined ? "└ " : "", cli_text_at(row, "label")));
    json_object_set_new(row, "where",
                        file && line ? json_sprintf("%s:%lld", basename(file), line)
                                     : json_string(""));
    json_object_set_new(row, "text", json_string(text ? text + strspn(text, " \t") : ""));
}

static void print_source(json_t *path)
{
    json_t *rows = json_object_get(path, "rows");
    if (!rows)
        return;
    for (size_t i = 0; i < json_array_size(rows); i++)
        add_source_cells(json_array_get(rows, i));
    printf("\nPath %.8s, %.1f%%:\n", cli_text_at(path, "id"), 100 * cli_number_at(path, "share"));
    cli_print_layout(rows, &hl_listing_row_fields, "address, kind, frame, where, text");
}

static void print_scores(json_t *scores, const hl_alignment *part)
{
    json_t *rows = json_pack("[O]", scores);
    if (part->before || part->after)
        printf("\nAgainst the part of the trace that the block saw, without the first %s and the "
               "last %s:\n",
               hl_counted(part->before, "branch").text, hl_grouped(part->after).text);
    else if (part->inside != part->seen)
        printf("\nAgainst the trace, which has %s where the block saw %s:\n",
               hl_counted(part->inside, "branch").text, hl_grouped(part->seen).text);
    else
        puts("\nAgainst the trace:");
    cli_print_layout(rows, &hl_score_fields, "*, -top_five_in_order, -latency, -layout_gain");
    json_decref(rows);
}

void cli_decoding_print(const hl_decoding *decoding, const hl_alignment *alignment,
                        json_t *document)
{
    json_t *rows = json_object_get(document, "paths");
    print_heading(decoding);
    if (json_array_size(rows))
        print_paths(decoding, rows);
    if (decoding->naming.list.count)
        print_loops(json_object_get(document, "loops"));
    for (size_t i = 0; i < json_array_size(rows); i++)
        print_source(json_array_get(rows, i));
    size_t true_paths = 0;
    if (decoding->profile)
        hl_profile_paths(decoding->profile, &true_paths);
    if (decoding->profile && !true_paths)
        puts("\nThe trace has no path, so there is nothing to score.");
    else if (decoding->profile)
        print_scores(json_object_get(document, "scores"), alignment);
}

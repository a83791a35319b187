/*
 * If a path of the trace has an entry's key, the entry is that path. Any other entry is found by
 * walking the code.
 */
#include "sim/hardware/decoding.h"

#include <stdlib.h>

#include "models/score/loop_score.h"
#include "sim/hardware/code_reader.h"

static hl_status open_code(hl_decoding *decoding, hl_error *err)
{
    const hl_elf_code *code = decoding->code;
    for (size_t i = 0; i < code->segments.count; i++)
        HL_TRY(hl_module_map_add(&decoding->modules, &code->segments.items[i].module, 0, err));
    const hl_table_dump *dump = decoding->dump;
    decoding->range = (hl_range_filter){.first = dump->first, .last = dump->last};
    decoding->walker = (hl_walker){
        .code = code,
        .config = &dump->config,
        .loads = &dump->loads,
        .range = dump->ranged && dump->first <= dump->last ? &decoding->range : NULL,
    };
    return hl_symbols_create(&decoding->code_symbols, &decoding->modules, err);
}

/* Scoring also ranks the entries, so without a trace it runs against an empty profile. */
static hl_status rank(hl_decoding *decoding, hl_error *err)
{
    hl_detection detection = hl_table_dump_detection(decoding->dump);
    if (decoding->profile)
        HL_TRY(hl_truth_build(&decoding->truth, decoding->profile, &decoding->dump->config, err));
    return hl_score_compute(&decoding->score, &decoding->truth, &detection,
                            (hl_score_options){.top_k = HL_TOP_PATHS}, err);
}

static void identify(const hl_decoding *decoding, hl_decoded *entry)
{
    if (entry->credit->path) {
        entry->profile = decoding->profile;
        entry->path = entry->credit->path->path;
        entry->head = entry->path->head;
        entry->time = entry->path->seen_at;
        entry->symbols = hl_module_map_find(&decoding->modules, entry->head, 0)
                             ? decoding->code_symbols
                             : decoding->trace_symbols;
    } else if (entry->walk.result == HL_WALK_PATH || entry->walk.result == HL_WALK_HEAD) {
        entry->head = entry->walk.head;
        entry->symbols = decoding->code_symbols;
    }
    if (!entry->path && entry->walk.result == HL_WALK_PATH) {
        size_t count;
        entry->profile = decoding->walker.profile;
        entry->path = &hl_profile_paths(entry->profile, &count)[entry->walk.path];
    }
}

static hl_status name_from_files(hl_decoding *decoding, hl_error *err)
{
    hl_spelled_table table = hl_spelled_table_for(&decoding->dump->config);
    hl_code_graph *code = NULL;
    bool fits = true;
    for (size_t i = 0; fits && i < decoding->score.credit_count; i++) {
        const hl_decoded *entry = &decoding->entries[i];
        fits = !entry->path ||
               hl_spelled_table_add(&table, entry->profile, entry->path, entry->credit->estimate);
    }
    decoding->loop_symbols = decoding->code_symbols;
    hl_status status =
        fits ? hl_code_graph_read(&code, decoding->code, &table, decoding->code_symbols, err)
             : hl_fail_memory(err);
    if (status == HL_OK)
        status = hl_naming_run(&decoding->naming, code, &table, err);
    hl_code_graph_free(code);
    hl_spelled_table_free(&table);
    return status;
}

static hl_status name_with_trace(hl_decoding *decoding, hl_error *err)
{
    const hl_loops *truth = decoding->true_loops;
    hl_detection detection = hl_table_dump_detection(decoding->dump);
    hl_code_graph *code;
    hl_speller speller;
    decoding->loop_symbols = decoding->trace_symbols;
    HL_TRY(hl_code_graph_create(&code, hl_loops_graph(truth), hl_loops_functions(truth),
                                decoding->trace_symbols, err));
    hl_status status = hl_speller_of_truth(&speller, decoding->profile, &decoding->truth, err);
    if (status == HL_OK)
        status = hl_naming_run_spelling(&decoding->naming, code, &speller, &decoding->dump->config,
                                        &detection, err);
    hl_speller_free(&speller);
    hl_code_graph_free(code);
    HL_TRY(status);
    const hl_table_dump *dump = decoding->dump;
    return hl_loop_score_compute(&decoding->score.values, truth, &decoding->naming,
                                 dump->ranged ? dump->first : 0,
                                 dump->ranged ? dump->last : UINT64_MAX, err);
}

hl_status hl_decoding_run(hl_decoding *decoding, hl_error *err)
{
    HL_TRY(open_code(decoding, err));
    HL_TRY(rank(decoding, err));
    size_t count = decoding->score.credit_count;
    decoding->entries = calloc(count + 1, sizeof *decoding->entries);
    if (!decoding->entries)
        return hl_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        hl_decoded *entry = &decoding->entries[i];
        entry->credit = &decoding->score.credits[i];
        HL_TRY(hl_walker_find(&decoding->walker, &entry->credit->key, &entry->walk, err));
        decoding->results[entry->walk.result]++;
        decoding->confirmed += entry->walk.confirmed;
        decoding->total += entry->credit->estimate;
    }
    /* Each walk may move the walker's array of paths, so pointers into it are taken last. */
    for (size_t i = 0; i < count; i++)
        identify(decoding, &decoding->entries[i]);
    return decoding->true_loops ? name_with_trace(decoding, err) : name_from_files(decoding, err);
}

void hl_decoding_free(hl_decoding *decoding)
{
    free(decoding->entries);
    hl_naming_free(&decoding->naming);
    hl_score_free(&decoding->score);
    hl_truth_free(&decoding->truth);
    hl_walker_free(&decoding->walker);
    hl_symbols_free(decoding->code_symbols);
    hl_module_map_free(&decoding->modules);
    *decoding = (hl_decoding){0};
}

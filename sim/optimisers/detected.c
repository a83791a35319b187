/* Walks each key through the code, and counts the ranges of the paths that are found. */
#include "sim/optimisers/detected.h"

#include <stdlib.h>

#include "common/text.h"
#include "models/ranges/table_ranges.h"

hl_status hl_detected_check(const hl_config *config, hl_error *err)
{
    if (config->key_bits)
        return hl_misuse(err, "with key_bits a detector keeps only hashes, which say nothing to an "
                              "optimiser; use the preset layout");
    if (config->weight != HL_WEIGHT_COUNT)
        return hl_misuse(err, "an optimiser needs to know how often paths ran; set weight=count");
    return HL_OK;
}

static hl_status spell(hl_walker *walker, const hl_detection *detection, hl_spelled_table *table,
                       hl_detected_weight *weight, hl_error *err)
{
    for (size_t i = 0; i < detection->entry_count; i++) {
        uint64_t estimate = hl_detection_estimate(detection, i);
        if (!estimate)
            continue;
        hl_walk walk;
        HL_TRY(hl_walker_find(walker, &detection->entries[i].key, &walk, err));
        weight->total += estimate;
        if (walk.result != HL_WALK_PATH) {
            weight->lost += walk.result == HL_WALK_OUTSIDE ? 0 : estimate;
            continue;
        }
        size_t count;
        const hl_path *path = &hl_profile_paths(walker->profile, &count)[walk.path];
        if (!hl_spelled_table_add(table, walker->profile, path, estimate))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

static hl_status add_entries(hl_training *training, hl_walker *walker,
                             const hl_detection *detection, hl_detected_weight *weight,
                             hl_error *err)
{
    hl_spelled_table table = hl_spelled_table_for(walker->config);
    hl_module_map modules = {0};
    hl_range_profile profile = {0};
    hl_status status = spell(walker, detection, &table, weight, err);
    for (size_t i = 0; status == HL_OK && i < walker->code->segments.count; i++)
        status = hl_module_map_add(&modules, &walker->code->segments.items[i].module, 0, err);
    if (status == HL_OK)
        status = hl_range_profile_add_table(&profile, &table, &modules)
                     ? hl_training_add_table(training, &profile, err)
                     : hl_fail_memory(err);
    hl_range_profile_free(&profile);
    hl_module_map_free(&modules);
    hl_spelled_table_free(&table);
    return status;
}

/*
 * The other files serve only to rule out that an entry is theirs. One that is gone, or that lay
 * where another did, is done without.
 */
static hl_status load_code(hl_elf_code *code, const hl_load_map *loads, const hl_training *training,
                           const hl_module_map *modules, const hl_binaries *binaries, hl_error *err)
{
    HL_TRY(hl_load_map_place(loads, code, training->module.path, err));
    for (size_t i = 0; i < modules->modules.count; i++) {
        const hl_module *module = &modules->modules.items[i].module;
        const char *copy = hl_binaries_find(binaries, &module->id, true);
        hl_error ignored;
        if (*module->path && !hl_load_is_in(&loads->items[i], code))
            hl_load_map_place(loads, code, copy ? copy : module->path, &ignored);
    }
    return HL_OK;
}

hl_status hl_detected_add_model(hl_training *training, const hl_config *config,
                                const hl_detection *detection, const hl_module_map *modules,
                                const hl_binaries *binaries, hl_detected_weight *weight,
                                hl_error *err)
{
    hl_load_map loads = {0};
    hl_elf_code code = {0};
    hl_walker walker = {.code = &code, .config = config, .loads = &loads};
    hl_status status = hl_load_map_add_modules(&loads, modules, err);
    if (status == HL_OK)
        status = load_code(&code, &loads, training, modules, binaries, err);
    if (status == HL_OK)
        status = add_entries(training, &walker, detection, weight, err);
    hl_walker_free(&walker);
    hl_elf_code_free(&code);
    free(loads.items);
    return status;
}

hl_status hl_detected_add_dump(hl_training *training, hl_decoded_dump *opened,
                               hl_detected_weight *weight, hl_error *err)
{
    hl_detection detection = hl_table_dump_detection(&opened->dump);
    return add_entries(training, &opened->decoding.walker, &detection, weight, err);
}

hl_status hl_detected_remark(hl_training *training, const hl_config *config,
                             hl_detected_weight weight, hl_error *err)
{
    if (config->scope != HL_SCOPE_ALL)
        HL_TRY(hl_training_remark(
            training,
            hl_text_format("warning: this detector sees only loops, so an optimiser will take all "
                           "other code for cold; the preset layout sees it all"),
            err));
    double lost = weight.total ? 100.0 * (double)weight.lost / (double)weight.total : 0;
    if (lost < 1)
        return HL_OK;
    return hl_training_remark(
        training,
        hl_text_format("warning: %.0f%% of the detector's counts cannot be decoded; %s", lost,
                       config->cut_paths ? "more address_bits would tell their heads apart"
                                         : "set cut_paths=true, as the preset layout does"),
        err);
}

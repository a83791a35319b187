/* Finds and opens the file, and moves counts from offsets in it to its addresses. */
#include "sim/optimisers/training.h"

#include <stdlib.h>
#include <string.h>

#include "sim/optimisers/implied.h"
#include "sim/paths/code_filter.h"

typedef enum name_fit {
    FITS_NOT,
    FITS_START,
    FITS_WHOLE,
} name_fit;

static name_fit fit_of(const char *path, const char *name, const char *real_name)
{
    if (strcmp(basename(path), name) == 0 || (real_name && strcmp(path, real_name) == 0))
        return FITS_WHOLE;
    return hl_code_filter_passes_names(&(hl_code_filter){.module = name}, "", path) ? FITS_START
                                                                                    : FITS_NOT;
}

static bool is_named_as_library(const char *path)
{
    const char *suffix = strstr(basename(path), ".so");
    return suffix && (!suffix[3] || suffix[3] == '.');
}

/* Modules come in the order in which they first ran, so the loader and libraries may come first. */
static const hl_module *find_program(const hl_module_map *modules)
{
    const hl_module *library = NULL;
    for (size_t i = 0; i < modules->modules.count; i++) {
        const hl_module *each = &modules->modules.items[i].module;
        if (*each->path && !is_named_as_library(each->path))
            return each;
        library = !library && *each->path ? each : library;
    }
    return library;
}

hl_status hl_training_choose(const hl_module_map *modules, const char *name,
                             const hl_module **found, hl_error *err)
{
    *found = name ? NULL : find_program(modules);
    if (!name)
        return HL_OK;
    char *real_name = realpath(name, NULL);
    const hl_module *rival = NULL;
    name_fit best = FITS_NOT;
    for (size_t i = 0; i < modules->modules.count; i++) {
        const hl_module *each = &modules->modules.items[i].module;
        name_fit fit = *each->path ? fit_of(each->path, name, real_name) : FITS_NOT;
        if (fit > best) {
            best = fit;
            *found = each;
            rival = NULL;
        } else if (*found && fit == best && !hl_file_id_equal(&each->id, &(*found)->id)) {
            rival = each;
        }
    }
    free(real_name);
    if (rival)
        return hl_misuse(err, "--module %s could be %s or %s", name, (*found)->path, rival->path);
    return HL_OK;
}

hl_status hl_training_open(hl_training *training, const hl_module *module,
                           const hl_binaries *binaries, hl_error *err)
{
    *training = (hl_training){.counts = {.path = strdup(module->path), .id = module->id}};
    if (!training->counts.path)
        return hl_fail_memory(err);
    hl_error why;
    const char *copy = hl_binaries_find(binaries, &module->id, true);
    if (hl_elf_code_add(&training->code, copy ? copy : module->path, &why) != HL_OK)
        return hl_fail(err, "%s; name a copy of the build that ran with --binary", why.message);
    training->module = training->code.segments.items->module;
    if (!hl_file_id_equal(&training->module.id, &module->id))
        return hl_fail(err,
                       "%s: changed since it was recorded; record it again, or name a copy of the "
                       "build that ran with --binary",
                       module->path);
    return hl_image_open(&training->image, &training->module, binaries, err);
}

hl_training_presence hl_training_look_in(const hl_training *training, const hl_module_map *modules)
{
    hl_training_presence found = HL_TRAINING_ABSENT;
    for (size_t i = 0; i < modules->modules.count; i++) {
        const hl_module *each = &modules->modules.items[i].module;
        if (hl_file_id_equal(&each->id, &training->module.id))
            return HL_TRAINING_PRESENT;
        if (strcmp(each->path, training->counts.path) == 0)
            found = HL_TRAINING_REBUILT;
    }
    return found;
}

static uint64_t address_of(const hl_elf_code *code, uint64_t offset)
{
    for (size_t i = 0; i < code->segments.count; i++) {
        const hl_module *segment = &code->segments.items[i].module;
        if (offset - segment->offset < segment->end - segment->start)
            return offset - segment->offset + segment->start;
    }
    return offset == HL_UNKNOWN_TARGET ? offset : HL_IN_OTHER_MODULE;
}

static uint64_t same_address(const hl_elf_code *code, uint64_t address)
{
    (void)code;
    return address;
}

static bool add_counts(hl_module_ranges *sum, const hl_module_ranges *more, const hl_elf_code *code,
                       uint64_t (*convert)(const hl_elf_code *, uint64_t))
{
    for (size_t i = 0; more && i < more->ranges.count; i++) {
        hl_counted_range range = more->ranges.items[i];
        range.first = convert(code, range.first);
        range.last = convert(code, range.last);
        if (range.first <= range.last && range.last != HL_IN_OTHER_MODULE &&
            !hl_module_ranges_add_range(sum, range))
            return false;
    }
    for (size_t i = 0; more && i < more->branches.count; i++) {
        hl_taken_branch branch = more->branches.items[i];
        branch.from = convert(code, branch.from);
        branch.to = convert(code, branch.to);
        if (!hl_module_ranges_add_branch(sum, branch))
            return false;
    }
    return true;
}

hl_status hl_training_add_exact(hl_training *training, const hl_range_profile *profile,
                                hl_error *err)
{
    const hl_module_ranges *own = hl_range_profile_find(profile, &training->module);
    return add_counts(&training->counts, own, &training->code, address_of) ? HL_OK
                                                                           : hl_fail_memory(err);
}

hl_status hl_training_add_table(hl_training *training, const hl_range_profile *profile,
                                hl_error *err)
{
    const hl_module_ranges *own = hl_range_profile_find(profile, &training->module);
    hl_module_ranges linked = {0};
    bool fits = add_counts(&linked, own, &training->code, address_of) &&
                hl_implied_add(&linked, &training->code, &training->image.functions) &&
                add_counts(&training->counts, &linked, NULL, same_address);
    hl_module_ranges_free(&linked);
    return fits ? HL_OK : hl_fail_memory(err);
}

hl_status hl_training_remark(hl_training *training, char *text, hl_error *err)
{
    if (text && hl_array_push(&training->remarks, text))
        return HL_OK;
    free(text);
    return hl_fail_memory(err);
}

void hl_training_free(hl_training *training)
{
    for (size_t i = 0; i < training->remarks.count; i++)
        free(training->remarks.items[i]);
    free(training->remarks.items);
    hl_module_ranges_free(&training->counts);
    hl_image_close(&training->image);
    hl_elf_code_free(&training->code);
    *training = (hl_training){0};
}

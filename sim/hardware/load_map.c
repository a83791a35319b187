/* A file's bias is what the loader added to the addresses for which it was linked. */
#include "sim/hardware/load_map.h"

#include <gelf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/text.h"

/* The first byte is the highest, so that the number reads as the start of the build id does. */
static uint64_t build_of(const hl_file_id *id)
{
    uint64_t build = 0;
    for (size_t i = 0; i < id->size && i < sizeof build; i++)
        build = build << 8 | id->bytes[i];
    return build;
}

hl_status hl_load_map_add_modules(hl_load_map *map, const hl_module_map *modules, hl_error *err)
{
    for (size_t i = 0; i < modules->modules.count; i++) {
        const hl_module *module = &modules->modules.items[i].module;
        hl_load load = {module->start, module->end, module->offset, build_of(&module->id)};
        if (!hl_array_push(map, load))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

static bool overlaps(const hl_load *load, const hl_module *segment)
{
    return load->start < segment->end && segment->start < load->end;
}

bool hl_load_is_in(const hl_load *load, const hl_elf_code *code)
{
    for (size_t i = 0; i < code->segments.count; i++) {
        const hl_module *segment = &code->segments.items[i].module;
        if (overlaps(load, segment) && load->build == build_of(&segment->id) &&
            load->start - load->offset == segment->start - segment->offset)
            return true;
    }
    return false;
}

/* Firmware may be ET_DYN too, but is then linked for the address at which it runs. */
static bool is_position_independent(Elf *elf)
{
    GElf_Ehdr header;
    GElf_Phdr part;
    for (int i = 0; gelf_getphdr(elf, i, &part); i++)
        if (part.p_type == PT_LOAD)
            return !part.p_vaddr && gelf_getehdr(elf, &header) && header.e_type == ET_DYN;
    return false;
}

/* `linked` is the file alone, with no bias. A library may have been loaded at several places. */
static hl_status place_by_build(const hl_load_map *map, hl_elf_code *code, const char *path,
                                const hl_elf_code *linked, hl_error *err)
{
    const hl_module *first = &linked->segments.items[0].module;
    bool found = false;
    for (const hl_load *load = map->items; load && load < map->items + map->count; load++) {
        if (load->build != build_of(&first->id) ||
            first->offset - load->offset >= load->end - load->start)
            continue;
        found = true;
        if (!hl_load_is_in(load, code))
            HL_TRY(hl_elf_code_add_at(
                code, path, load->start - load->offset + first->offset - first->start, err));
    }
    if (found)
        return HL_OK;
    if (map->count)
        return hl_fail(err, "%s: no code of this build ran; is it the file that was loaded?", path);
    return hl_fail(err,
                   "%s is position-independent, and the dump does not say where it was loaded; "
                   "give that as FILE@ADDRESS",
                   path);
}

static hl_status place_at(hl_elf_code *code, const char *file, size_t length, uint64_t bias,
                          hl_error *err)
{
    char *path = strndup(file, length);
    hl_status status = path ? hl_elf_code_add_at(code, path, bias, err) : hl_fail_memory(err);
    free(path);
    return status;
}

hl_status hl_load_map_place(const hl_load_map *map, hl_elf_code *code, const char *file,
                            hl_error *err)
{
    const char *at = strrchr(file, '@');
    if (at && !strchr(at, '/') && access(file, F_OK) != 0) {
        /* Hexadecimal even without 0x, since that is how /proc/PID/maps has it. */
        const char *digits = at + 1 + (strncasecmp(at + 1, "0x", 2) == 0 ? 2 : 0);
        uint64_t bias;
        if (hl_text_digits(digits, 16, &bias))
            return place_at(code, file, (size_t)(at - file), bias, err);
    }
    hl_elf_code linked = {0};
    hl_status status = hl_elf_code_add(&linked, file, err);
    if (status == HL_OK)
        status = is_position_independent(linked.files.items[0].elf)
                     ? place_by_build(map, code, file, &linked, err)
                     : hl_elf_code_add(code, file, err);
    hl_elf_code_free(&linked);
    return status;
}

hl_status hl_load_map_check(const hl_load_map *map, const hl_elf_code *code, hl_error *err)
{
    for (size_t i = 0; i < code->segments.count; i++) {
        const hl_module *segment = &code->segments.items[i].module;
        bool is_taken = false, is_own = false;
        for (size_t j = 0; j < map->count; j++) {
            const hl_load *load = &map->items[j];
            is_taken |= overlaps(load, segment) && load->build;
            is_own |= overlaps(load, segment) && hl_load_is_in(load, code);
        }
        if (is_taken && !is_own)
            return hl_fail(err, "%s is not the build that ran at 0x%" PRIx64, segment->path,
                           segment->start);
    }
    return HL_OK;
}

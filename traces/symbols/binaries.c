/* A file is known by its build id, so nobody has to say what it belongs to. */
#include "traces/symbols/binaries.h"

#include <gelf.h>
#include <unistd.h>

#include "traces/symbols/identity.h"

/* A debug file keeps the headers of the code's sections, without their contents. */
static bool has_code(int fd)
{
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    bool is_hollow = false;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR)
            is_hollow |= header.sh_type == SHT_NOBITS && !(header.sh_flags & SHF_WRITE);
    elf_end(elf);
    return !is_hollow;
}

hl_status hl_binaries_add(hl_binaries *binaries, const char *path, hl_error *err)
{
    int fd = hl_identity_open(path);
    if (fd < 0)
        return hl_fail_errno(err, "%s", path);
    hl_binary binary = {.path = path, .id = hl_identity_of(fd)};
    binary.has_code = has_code(fd);
    close(fd);
    if (!binary.has_code && binary.id.kind != HL_ID_BUILD)
        return hl_fail(err,
                       "%s: a debug file without a build id is found only by its program's "
                       ".gnu_debuglink",
                       path);
    return hl_array_push(binaries, binary) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_binaries_copy(hl_binaries *copy, const hl_binaries *binaries, hl_error *err)
{
    for (size_t i = 0; binaries && i < binaries->count; i++) {
        if (!hl_array_push(copy, binaries->items[i]))
            return hl_fail_memory(err);
        copy->items[i].is_used = false;
    }
    return HL_OK;
}

static bool is_of_build(const hl_binary *binary, const hl_file_id *id)
{
    return id->kind != HL_ID_NONE && hl_file_id_equal(&binary->id, id);
}

const char *hl_binaries_find(const hl_binaries *binaries, const hl_file_id *id, bool has_code)
{
    for (size_t i = binaries ? binaries->count : 0; i-- > 0;)
        if (binaries->items[i].has_code == has_code && is_of_build(&binaries->items[i], id))
            return binaries->items[i].path;
    return NULL;
}

void hl_binaries_note_use(hl_binaries *binaries, const hl_module_map *map)
{
    for (size_t i = 0; binaries && i < binaries->count; i++)
        for (size_t j = 0; !binaries->items[i].is_used && j < map->modules.count; j++)
            if (is_of_build(&binaries->items[i], &map->modules.items[j].module.id))
                binaries->items[i].is_used = true;
}

hl_status hl_binaries_check_used(const hl_binaries *binaries, hl_error *err)
{
    for (size_t i = 0; binaries && i < binaries->count; i++)
        if (!binaries->items[i].is_used)
            return hl_fail(err, "%s: this build was not recorded", binaries->items[i].path);
    return HL_OK;
}

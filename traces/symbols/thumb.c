/*
 * Arm's ELF has mapping symbols: "$t" where Thumb code starts, and "$a" where Arm code does.
 * Stripping removes those, and leaves only that a Thumb function's symbol has an odd value.
 */
#include "traces/symbols/thumb.h"

#include <endian.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "traces/isa/arm.h"

typedef struct evidence {
    hl_thumb_map marks, functions;
    int thumb_lead; /* how many more functions are Thumb than Arm */
} evidence;

static bool is_mapping_symbol(const char *name)
{
    return name && name[0] == '$' && (name[1] == 'a' || name[1] == 't') &&
           (!name[2] || name[2] == '.');
}

static bool add_function(evidence *found, uint64_t value, uint64_t size)
{
    uint64_t start = value - value % 2;
    found->thumb_lead += value % 2 ? 1 : -1;
    return hl_array_push(&found->functions, (hl_thumb_change){start, value % 2, false}) &&
           hl_array_push(&found->functions, (hl_thumb_change){start + size, false, true});
}

static bool read_symbols(evidence *found, Elf *elf, Elf_Scn *section, size_t names)
{
    Elf_Data *data = elf_getdata(section, NULL);
    bool fits = true;
    GElf_Sym symbol;
    for (int i = 1; fits && data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        if (is_mapping_symbol(name))
            fits = hl_array_push(&found->marks,
                                 (hl_thumb_change){symbol.st_value, name[1] == 't', false});
        else if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size &&
                 symbol.st_shndx != SHN_UNDEF)
            fits = add_function(found, symbol.st_value, symbol.st_size);
    }
    return fits;
}

/* Linkers write the PLT, and the C library's start files .init and .fini, in Arm code. */
static bool is_always_arm(const char *section)
{
    return section && (strcmp(section, ".plt") == 0 || strcmp(section, ".iplt") == 0 ||
                       strcmp(section, ".init") == 0 || strcmp(section, ".fini") == 0);
}

static bool read_sections(evidence *found, Elf *elf)
{
    size_t names = 0;
    elf_getshdrstrndx(elf, &names);
    bool fits = true;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; fits && (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header))
            continue;
        if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM) {
            fits = read_symbols(found, elf, section, header.sh_link);
        } else if (is_always_arm(elf_strptr(elf, names, header.sh_name))) {
            fits = add_function(found, header.sh_addr, header.sh_size);
            found->thumb_lead++; /* it says nothing of the rest */
        }
    }
    return fits;
}

static int compare_changes(const void *left, const void *right)
{
    const hl_thumb_change *a = left, *b = right;
    return a->start != b->start ? hl_compare(a->start, b->start) : b->is_end - a->is_end;
}

static bool add_guesses(hl_thumb_map *map, const evidence *found, uint64_t entry)
{
    bool is_mostly_thumb = found->thumb_lead ? found->thumb_lead > 0 : entry % 2;
    bool fits = hl_array_push(map, (hl_thumb_change){0, is_mostly_thumb, true});
    for (size_t i = 0; fits && i < found->functions.count; i++) {
        hl_thumb_change change = found->functions.items[i];
        change.is_thumb = change.is_end ? is_mostly_thumb : change.is_thumb;
        fits = hl_array_push(map, change);
    }
    return fits;
}

bool hl_thumb_map_add(hl_thumb_map *map, Elf *elf, uint64_t bias)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header) || header.e_machine != EM_ARM)
        return true;
    evidence found = {0};
    size_t first = map->count;
    bool fits = read_sections(&found, elf) &&
                (found.marks.count || add_guesses(map, &found, header.e_entry));
    for (size_t i = 0; fits && i < found.marks.count; i++)
        fits = hl_array_push(map, found.marks.items[i]);
    for (size_t i = first; i < map->count; i++)
        map->items[i].start += bias;
    if (map->count)
        qsort(map->items, map->count, sizeof *map->items, compare_changes);
    hl_thumb_map_free(&found.marks);
    hl_thumb_map_free(&found.functions);
    return fits;
}

bool hl_thumb_map_is_thumb(const hl_thumb_map *map, uint64_t address)
{
    size_t count = hl_array_count_up_to(map, address);
    return count && map->items[count - 1].is_thumb;
}

bool hl_thumb_finds_branch(bool as_thumb, const uint8_t *code, size_t size, uint64_t start,
                           uint64_t last)
{
    hl_arm_state state = {.thumb = as_thumb};
    if (start % (as_thumb ? 2 : 4))
        return false;
    for (uint64_t pc = start; pc <= last && pc - start < size;) {
        uint32_t bits = 0;
        size_t left = size - (pc - start);
        memcpy(&bits, code + (pc - start), left < sizeof bits ? left : sizeof bits);
        hl_insn insn = hl_arm_decode(&state, pc, le32toh(bits));
        if (pc == last)
            return insn.transfers;
        pc = insn.after;
    }
    return false;
}

void hl_thumb_map_free(hl_thumb_map *map)
{
    free(map->items);
    *map = (hl_thumb_map){0};
}

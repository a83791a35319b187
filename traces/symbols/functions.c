/*
 * Symbols name functions. Where a file is stripped, its unwind table still says where each one
 * starts, which is enough to tell them apart.
 */
#include "traces/symbols/functions.h"

#include <ctype.h>
#include <dwarf.h>
#include <inttypes.h>
#include <libiberty/demangle.h>
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "common/text.h"
#include "traces/symbols/names.h"

enum {
    RANK_LOCAL = 4,
    RANK_UNSIZED = 8,
    RANK_UNWIND = 16
};

static int compare_functions(const void *left, const void *right)
{
    const hl_function *a = left;
    const hl_function *b = right;
    if (a->start != b->start)
        return hl_compare(a->start, b->start);
    if (a->rank != b->rank)
        return hl_compare(a->rank, b->rank);
    return a->symbol && b->symbol ? strcmp(a->symbol, b->symbol) : 0;
}

/* Where the executable section that holds the address ends; 0 if there is none. */
static uint64_t end_of_code(Elf *elf, uint64_t address)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR &&
            address - header.sh_addr < header.sh_size)
            return header.sh_addr + header.sh_size;
    return 0;
}

/* Assembly often has labels without type or size. '$' and '.' start the assembler's own. */
static bool add_symbols(hl_functions *functions, Dwfl_Module *module, Elf *elf)
{
    int count = dwfl_module_getsymtab(module);
    GElf_Ehdr header;
    bool is_arm = gelf_getehdr(elf, &header) && header.e_machine == EM_ARM;
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);
        if (!name || !*name || *name == '$' || *name == '.' || symbol.st_shndx == SHN_UNDEF)
            continue;
        unsigned type = GELF_ST_TYPE(symbol.st_info);
        bool local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
        if (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE)
            continue;
        start -= is_arm ? start % 2 : 0; /* an odd value marks Thumb code */
        size_t underscores = strspn(name, "_");
        hl_function function = {
            .start = start,
            .end = symbol.st_size ? start + symbol.st_size : end_of_code(elf, start),
            .symbol = name,
            .rank = (underscores < 3 ? (unsigned)underscores : 3) + (local ? RANK_LOCAL : 0) +
                    (symbol.st_size ? 0 : RANK_UNSIZED),
        };
        if (function.end && !hl_array_push(functions, function))
            return false;
    }
    return true;
}

/*
 * Where an unwind entry's code ends. It usually holds a length, a parent, and then the code's start
 * and size in four bytes each; if it does not, all that is known is the section.
 */
static uint64_t end_of_unwind_entry(Elf *elf, uint64_t entry, uint64_t start)
{
    GElf_Shdr header;
    int32_t words[4];
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC) ||
            entry - header.sh_addr >= header.sh_size)
            continue;
        const Elf_Data *data = elf_rawdata(section, NULL);
        if (!data || !data->d_buf || entry - header.sh_addr + sizeof words > data->d_size)
            continue;
        memcpy(words, (const char *)data->d_buf + (entry - header.sh_addr), sizeof words);
        if (entry + 8 + (uint64_t)(int64_t)words[2] == start && words[3] > 0)
            return start + (uint64_t)words[3];
    }
    return end_of_code(elf, start);
}

/* .eh_frame_hdr: a version, three encodings, a pointer, a count, then (start, entry) pairs. */
static bool add_unwind_entries(hl_functions *functions, Elf *elf, const GElf_Shdr *header,
                               const Elf_Data *data)
{
    static const uint8_t usual[] = {1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
                                    DW_EH_PE_datarel | DW_EH_PE_sdata4};
    if (!data || !data->d_buf || data->d_size < sizeof usual ||
        memcmp(data->d_buf, usual, sizeof usual) != 0)
        return true;
    for (size_t at = 12; at + 8 <= data->d_size; at += 8) {
        int32_t distances[2];
        memcpy(distances, (const char *)data->d_buf + at, sizeof distances);
        uint64_t start = header->sh_addr + (uint64_t)(int64_t)distances[0];
        uint64_t entry = header->sh_addr + (uint64_t)(int64_t)distances[1];
        hl_function function = {start, end_of_unwind_entry(elf, entry, start), .rank = RANK_UNWIND};
        if (function.end && !hl_array_push(functions, function))
            return false;
    }
    return true;
}

static bool add_sections(hl_functions *functions, Elf *elf)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return true;
    bool fits = true;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; fits && (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && strcmp(name, ".eh_frame_hdr") == 0)
            fits = add_unwind_entries(functions, elf, &header, elf_rawdata(section, NULL));
        else if (name && (hl_text_starts(name, ".plt") || strcmp(name, ".iplt") == 0))
            fits = hl_array_push(functions,
                                 (hl_function){header.sh_addr, header.sh_addr + header.sh_size,
                                               .symbol = HL_PLT_SYMBOL});
    }
    return fits;
}

/* Drops the guesses that lie within a function of known size. Aliases stay, for their names. */
static void drop_inner_guesses(hl_functions *functions)
{
    size_t kept = 0;
    uint64_t known_end = 0;
    for (size_t i = 0; i < functions->count; i++) {
        hl_function function = functions->items[i];
        bool guess = function.rank >= RANK_UNSIZED;
        if (!guess || function.start >= known_end)
            functions->items[kept++] = function;
        if (!guess && known_end < function.end)
            known_end = function.end;
    }
    functions->count = kept;
}

bool hl_functions_load(hl_functions *functions, Dwfl_Module *module)
{
    GElf_Addr bias;
    Elf *elf = dwfl_module_getelf(module, &bias);
    if (!elf)
        return true;
    if (!hl_array_reserve(functions, 1) || !add_symbols(functions, module, elf) ||
        !add_sections(functions, elf))
        return false;
    qsort(functions->items, functions->count, sizeof *functions->items, compare_functions);
    drop_inner_guesses(functions);
    return true;
}

hl_function *hl_functions_find(hl_functions *functions, uint64_t address)
{
    size_t after = hl_array_count_up_to(functions, address);
    if (!after)
        return NULL;
    hl_function *found = &functions->items[after - 1];
    while (found > functions->items && found[-1].start == found->start)
        found--;
    return address < found->end ? found : NULL;
}

char *hl_functions_demangle(const char *symbol, bool with_parameters)
{
    char *plain =
        cplus_demangle(symbol, DMGL_AUTO | DMGL_ANSI | (with_parameters ? DMGL_PARAMS : 0));
    return plain ? plain : strdup(symbol);
}

/* Demangles the symbol's first `length` characters. */
static char *demangle_part(const char *symbol, size_t length, bool with_parameters)
{
    char *part = strndup(symbol, length);
    char *plain = part ? hl_functions_demangle(part, with_parameters) : NULL;
    free(part);
    return plain;
}

/*
 * The suffix that marks a part which was split off its function, or NULL. Compilers and BOLT make
 * "f.cold". BOLT also makes "f.warm", and "f.org.0" where f lay before it was moved.
 */
static const char *part_suffix(const char *symbol)
{
    static const char *const suffixes[] = {".cold", ".warm", ".org.", ".__part."};
    for (const char *dot = strchr(symbol, '.'); dot; dot = strchr(dot + 1, '.'))
        for (size_t i = 0; i < HL_LENGTH(suffixes); i++)
            if (hl_text_starts(dot, suffixes[i]) && !isalpha((uint8_t)dot[strlen(suffixes[i])]))
                return dot;
    return NULL;
}

const char *hl_functions_label(hl_function *function, const char *file_name)
{
    if (!function->label && function->symbol) {
        const char *part = part_suffix(function->symbol);
        size_t length = part ? (size_t)(part - function->symbol) : strcspn(function->symbol, "@");
        function->label = demangle_part(function->symbol, length, true);
    } else if (!function->label) {
        function->label = hl_text_format("%s+0x%" PRIx64, file_name, function->start);
    }
    return function->label ? function->label : file_name;
}

static bool demangles_to(const char *symbol, size_t length, bool with_parameters, const char *name)
{
    char *plain = demangle_part(symbol, length, with_parameters);
    bool same = plain && hl_name_is(name, plain);
    free(plain);
    return same;
}

/* Compilers call their specialised copies name.constprop.0 and the like. */
bool hl_functions_is_entry_of(const hl_function *function, const char *name)
{
    const char *symbol = function->symbol;
    if (!symbol || part_suffix(symbol))
        return false;
    size_t length = strcspn(symbol, ".@");
    if (strcmp(symbol, name) == 0 || (strncmp(symbol, name, length) == 0 && !name[length]))
        return true;
    return *symbol == '_' && (demangles_to(symbol, length, false, name) ||
                              (strchr(name, '(') && demangles_to(symbol, length, true, name)));
}

void hl_functions_free(hl_functions *functions)
{
    for (size_t i = 0; i < functions->count; i++)
        free(functions->items[i].label);
    free(functions->items);
    *functions = (hl_functions){0};
}

/*
 * An address leads to its compilation unit, whose line table gives the innermost line, and whose
 * tree of scopes gives the calls that were inlined to get there:
 *
 *     subprogram main                                  holds 0x1100 to 0x1180
 *         inlined_subroutine sum, called at a.c:20     holds 0x1120 to 0x1150
 *     line table                                       0x1130 is sum.h:4
 *
 * So 0x1130 is sum.h:4, in sum, which main calls at a.c:20. The table from addresses to units is
 * our own, since libdw's needs .debug_aranges, which clang leaves out.
 */
#include "traces/symbols/lines.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "common/search.h"
#include "common/text.h"
#include "traces/symbols/functions.h"

static int compare_ranges(const void *left, const void *right)
{
    const hl_unit_range *a = left;
    const hl_unit_range *b = right;
    return hl_compare(a->start, b->start);
}

/* With -gsplit-dwarf, a unit's functions are described in another file, if that is still there. */
static bool add_unit(hl_lines *lines, Dwarf_Die unit, Dwarf_Die split)
{
    Dwarf_Addr base;
    hl_unit_range range = {.unit = split.addr ? split : unit};
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit, at, &base, &range.start, &range.end)) > 0;)
        if (range.start < range.end && !hl_array_push(&lines->ranges, range))
            return false;
    return true;
}

bool hl_lines_load(hl_lines *lines, Dwfl_Module *module)
{
    Dwarf *dwarf = dwfl_module_getdwarf(module, &lines->bias);
    Dwarf_Die unit;
    Dwarf_Die split;
    for (Dwarf_CU *at = NULL;
         dwarf && dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, &split) == 0;)
        if (!add_unit(lines, unit, split))
            return false;
    if (lines->ranges.count)
        qsort(lines->ranges.items, lines->ranges.count, sizeof(hl_unit_range), compare_ranges);
    return true;
}

static Dwarf_Die *unit_at(hl_lines *lines, uint64_t address)
{
    size_t after = hl_array_count_up_to(&lines->ranges, address);
    hl_unit_range *range = after ? &lines->ranges.items[after - 1] : NULL;
    return range && address < range->end ? &range->unit : NULL;
}

Dwarf_Die *hl_lines_unit(hl_lines *lines, uint64_t address)
{
    return unit_at(lines, address - lines->bias);
}

static const char *cached_string(const hl_lines *lines, const char *from)
{
    uint32_t item;
    for (hl_probe probe = hl_index_probe(&lines->string_index, hl_hash(0, (uintptr_t)from));
         hl_probe_next(&probe, &item);)
        if (lines->strings.items[item].from == from)
            return lines->strings.items[item].text;
    return NULL;
}

/* Takes `text` over. Without memory, the original has to do. */
static const char *cache_string(hl_lines *lines, const char *from, char *text)
{
    if (!text || !hl_array_push(&lines->strings, (hl_cached_string){from, text})) {
        free(text);
        return from;
    }
    hl_index_add(&lines->string_index, hl_hash(0, (uintptr_t)from), lines->strings.count - 1);
    return text;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static unsigned number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value;
    bool found = dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value) == 0;
    return found ? (unsigned)value : 0;
}

static const char *full_path(hl_lines *lines, Dwarf_Die *unit, const char *file)
{
    const char *folder = text_of(unit, DW_AT_comp_dir);
    if (!file || *file == '/' || !folder || *folder != '/')
        return file;
    const char *known = cached_string(lines, file);
    return known ? known : cache_string(lines, file, hl_text_format("%s/%s", folder, file));
}

static hl_source_line source_of_row(hl_lines *lines, Dwarf_Die *unit, Dwarf_Line *row)
{
    int line = 0;
    int column = 0;
    if (!row || dwarf_lineno(row, &line) != 0 || dwarf_linecol(row, &column) != 0)
        return (hl_source_line){0};
    return (hl_source_line){full_path(lines, unit, dwarf_linesrc(row, NULL, NULL)), (unsigned)line,
                            (unsigned)column};
}

hl_source_line hl_lines_find(hl_lines *lines, uint64_t address)
{
    address -= lines->bias;
    Dwarf_Die *unit = unit_at(lines, address);
    return source_of_row(lines, unit, unit ? dwarf_getsrc_die(unit, address) : NULL);
}

static const char *function_name(hl_lines *lines, Dwarf_Die *die)
{
    const char *mangled = text_of(die, DW_AT_linkage_name);
    if (!mangled)
        return text_of(die, DW_AT_name);
    const char *known = cached_string(lines, mangled);
    return known ? known : cache_string(lines, mangled, hl_functions_demangle(mangled, true));
}

/* An attribute may come from another unit, and then counts in that unit's list of files. */
static const char *file_of(hl_lines *lines, Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &number) != 0 ||
        !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    return full_path(lines, &unit, dwarf_filesrc(files, number, NULL, NULL));
}

static size_t first_row_from(Dwarf_Lines *rows, size_t count, Dwarf_Addr wanted)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        Dwarf_Addr address;
        if (dwarf_lineaddr(dwarf_onesrcline(rows, middle), &address) == 0 && address < wanted)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static unsigned distance(unsigned a, unsigned b)
{
    return a > b ? a - b : b - a;
}

hl_source_line hl_lines_search(hl_lines *lines, hl_source_line wanted, uint64_t *address)
{
    hl_source_line best = {0};
    for (size_t i = 0; i < lines->ranges.count && (!best.file || best.line != wanted.line); i++) {
        hl_unit_range *range = &lines->ranges.items[i];
        Dwarf_Lines *rows;
        size_t count;
        /* The linker leaves the code that it discarded at 0. */
        if (!range->start || dwarf_getsrclines(&range->unit, &rows, &count) != 0)
            continue;
        size_t stop = first_row_from(rows, count, range->end);
        for (size_t at = first_row_from(rows, count, range->start); at < stop; at++) {
            Dwarf_Line *row = dwarf_onesrcline(rows, at);
            hl_source_line source = source_of_row(lines, &range->unit, row);
            bool nearer =
                !best.file || distance(source.line, wanted.line) < distance(best.line, wanted.line);
            if (nearer && source.file && strcmp(source.file, wanted.file) == 0 &&
                dwarf_lineaddr(row, address) == 0) {
                best = source;
                *address += lines->bias;
            }
        }
    }
    return best;
}

static unsigned measure_span(hl_lines *lines, Dwarf_Die *unit, Dwarf_Die *scope,
                             hl_source_line from)
{
    Dwarf_Lines *rows;
    size_t count;
    if (!from.file || dwarf_getsrclines(unit, &rows, &count) != 0)
        return 0;
    unsigned last = from.line;
    Dwarf_Addr base;
    Dwarf_Addr start;
    Dwarf_Addr end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(scope, at, &base, &start, &end)) > 0;) {
        size_t stop = first_row_from(rows, count, end);
        for (size_t i = first_row_from(rows, count, start); i < stop; i++) {
            hl_source_line source = source_of_row(lines, unit, dwarf_onesrcline(rows, i));
            if (source.line > last && source.file && strcmp(source.file, from.file) == 0)
                last = source.line;
        }
    }
    return last - from.line;
}

static hl_declaration describe_declaration(hl_lines *lines, Dwarf_Die *unit, Dwarf_Die *scope)
{
    hl_declaration declared = {
        .function = function_name(lines, scope),
        .word = text_of(scope, DW_AT_name),
        .source = {file_of(lines, scope, DW_AT_decl_file), number_of(scope, DW_AT_decl_line), 0},
    };
    uint32_t number;
    if (!hl_array_reserve(&lines->spans, 1) ||
        !hl_numbering_get(&lines->scopes, (hl_triple){(uintptr_t)scope->addr, 0, 0}, &number))
        return declared;
    if (number == lines->spans.count)
        lines->spans.items[lines->spans.count++] =
            measure_span(lines, unit, scope, declared.source);
    declared.span = lines->spans.items[number];
    return declared;
}

static hl_inlined describe_inlined(hl_lines *lines, Dwarf_Die *unit, Dwarf_Die *scope)
{
    hl_declaration declared = describe_declaration(lines, unit, scope);
    hl_source_line call = {file_of(lines, scope, DW_AT_call_file),
                           number_of(scope, DW_AT_call_line), number_of(scope, DW_AT_call_column)};
    return (hl_inlined){declared.function, call, declared};
}

/* GCC describes a lambda, or the body of an OpenMP region, within the function that has it. */
static bool may_hold_functions(Dwarf_Die *scope, bool nested)
{
    int tag = dwarf_tag(scope);
    return tag == DW_TAG_namespace ||
           (nested && (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
                       tag == DW_TAG_structure_type || tag == DW_TAG_class_type));
}

/* Finds the scope that holds the address, looking through those whose own code does not. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool enter_scope(Dwarf_Die *parent, uint64_t address, unsigned depth_left, bool nested,
                        Dwarf_Die *found)
{
    Dwarf_Die child;
    for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (dwarf_haspc(&child, address) == 1) {
            *found = child;
            return true;
        }
        if (depth_left && may_hold_functions(&child, nested) &&
            enter_scope(&child, address, depth_left - 1, nested, found))
            return true;
    }
    return false;
}

/* Searching a whole unit is slow, and questions come in runs about one function. */
static bool find_function(hl_lines *lines, Dwarf_Die *unit, uint64_t address, Dwarf_Die *found)
{
    enum {
        MAX_DEPTH = 32
    };
    bool known = lines->latest.addr && dwarf_haspc(&lines->latest, address) == 1;
    if (!known && !enter_scope(unit, address, MAX_DEPTH, false, &lines->latest) &&
        !enter_scope(unit, address, MAX_DEPTH, true, &lines->latest))
        return false;
    *found = lines->latest;
    return true;
}

hl_declaration hl_lines_declared(hl_lines *lines, uint64_t address)
{
    address -= lines->bias;
    Dwarf_Die *unit = unit_at(lines, address);
    Dwarf_Die scope;
    if (!unit || !find_function(lines, unit, address, &scope))
        return (hl_declaration){0};
    return describe_declaration(lines, unit, &scope);
}

size_t hl_lines_inlined(hl_lines *lines, uint64_t address, hl_inlined *frames, size_t room)
{
    address -= lines->bias;
    Dwarf_Die *unit = unit_at(lines, address);
    Dwarf_Die scope;
    if (!unit || !find_function(lines, unit, address, &scope))
        return 0;
    size_t count = 0;
    while (count < room && enter_scope(&scope, address, 0, false, &scope))
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
            frames[count++] = describe_inlined(lines, unit, &scope);
    for (size_t i = 0; i < count / 2; i++) {
        hl_inlined outer = frames[i];
        frames[i] = frames[count - 1 - i];
        frames[count - 1 - i] = outer;
    }
    return count;
}

void hl_lines_free(hl_lines *lines)
{
    for (size_t i = 0; i < lines->strings.count; i++)
        free(lines->strings.items[i].text);
    free(lines->strings.items);
    free(lines->ranges.items);
    hl_index_free(&lines->string_index);
    hl_numbering_free(&lines->scopes);
    free(lines->spans.items);
    *lines = (hl_lines){0};
}

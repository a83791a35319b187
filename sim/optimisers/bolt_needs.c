/* Looks at the file's sections, and at the relocations that the loader applies. */
#include "sim/optimisers/bolt_needs.h"

#include <gelf.h>
#include <string.h>

#include "common/text.h"
#include "sim/optimisers/bolt_tool.h"

static Elf_Scn *find_section(Elf *elf, const char *wanted)
{
    size_t names;
    GElf_Shdr header;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && strcmp(name, wanted) == 0)
            return section;
    }
    return NULL;
}

/*
 * A function into whose middle the loader makes a pointer, as for an interpreter's `goto *`. BOLT
 * cannot update such a pointer.
 */
static const hl_function *find_computed_goto(hl_training *training, Elf *elf)
{
    Elf_Data *data = elf_getdata(find_section(elf, ".rela.dyn"), NULL);
    GElf_Rela relocation;
    for (int i = 0; training->code.machine == EM_X86_64 && gelf_getrela(data, i, &relocation);
         i++) {
        uint64_t address = (uint64_t)relocation.r_addend;
        const hl_function *function = GELF_R_TYPE(relocation.r_info) == R_X86_64_RELATIVE
                                          ? hl_functions_find(&training->image.functions, address)
                                          : NULL;
        if (function && function->symbol && function->start != address)
            return function;
    }
    return NULL;
}

hl_status hl_bolt_needs_check(hl_training *training, hl_error *err)
{
    const char *path = training->module.path;
    Elf *elf = training->code.files.items->elf;
    if (training->code.isa.xlen != 64)
        return hl_fail(err, "%s: BOLT takes no 32-bit code; use --format llvm or gcc", path);
    if (find_section(elf, ".note.bolt_info"))
        return hl_fail(err, "%s: BOLT has optimised it already; record the original", path);
    if (!find_section(elf, ".symtab"))
        return hl_fail(err,
                       "%s: BOLT needs its symbols; link it with -Wl,--emit-relocs and without -s, "
                       "and do not strip it",
                       path);
    HL_TRY(hl_bolt_tool_locate((char[PATH_MAX]){0}, err));

    if (!find_section(elf, ".rela.text"))
        HL_TRY(
            hl_training_remark(training,
                               hl_text_format("warning: %s has no relocations, so BOLT cannot "
                                              "move its functions; link it with -Wl,--emit-relocs",
                                              path),
                               err));
    const hl_function *jumper = find_computed_goto(training, elf);
    if (!jumper)
        return HL_OK;
    return hl_training_remark(
        training,
        hl_text_format(
            "warning: %s has a computed goto, which BOLT cannot move in position-independent "
            "code; link with -no-pie, or give llvm-bolt -skip-funcs='%s.*'",
            jumper->symbol, jumper->symbol),
        err);
}

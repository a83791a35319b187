/* libelf maps each file, and the segments point into those mappings. */
#include "traces/import/elf_code.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "traces/symbols/identity.h"

/* The attributes hold the ISA as text, such as "rv32i2p1_zca1p0_zcmp1p0". */
static bool names_zcm(Elf *elf)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RISCV_ATTRIBUTES)
            continue;
        const Elf_Data *data = elf_rawdata(section, NULL);
        return data && data->d_buf &&
               (memmem(data->d_buf, data->d_size, "_zcmp", 5) ||
                memmem(data->d_buf, data->d_size, "_zcmt", 5));
    }
    return false;
}

static hl_status take_machine(hl_elf_code *code, Elf *elf, hl_error *err)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header))
        return hl_fail(err, "not an ELF file");
    unsigned xlen = header.e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64;
    if (code->segments.count && (code->machine != header.e_machine || code->isa.xlen != xlen))
        return hl_fail(err, "not for the same machine as %s", code->files.items[0].path);
    code->machine = header.e_machine;
    code->isa.xlen = xlen;
    code->isa.has_zcm |= header.e_machine == EM_RISCV && names_zcm(elf);
    return HL_OK;
}

static hl_status take_segment(hl_elf_code *code, hl_elf_file file, hl_file_id id,
                              const GElf_Phdr *header, hl_error *err)
{
    size_t size = 0;
    const uint8_t *contents = (const uint8_t *)elf_rawfile(file.elf, &size);
    hl_module module = {file.path, header->p_vaddr, header->p_vaddr + header->p_filesz,
                        header->p_offset, id};
    if (!contents || header->p_offset > size || header->p_filesz > size - header->p_offset ||
        module.end < module.start)
        return hl_fail(err, "damaged or cut short: some of its code is missing");
    for (size_t i = 0; i < code->segments.count; i++) {
        const hl_module *other = &code->segments.items[i].module;
        if (module.start < other->end && other->start < module.end)
            return hl_fail(err, "its code overlaps that of %s", other->path);
    }
    hl_elf_segment segment = {module, contents + header->p_offset};
    return hl_array_push(&code->segments, segment) ? HL_OK : hl_fail_memory(err);
}

static hl_status take_file(hl_elf_code *code, const char *path, int fd, uint64_t bias,
                           hl_error *err)
{
    if (!hl_array_reserve(&code->files, 1))
        return hl_fail_memory(err);
    elf_version(EV_CURRENT);
    hl_elf_file file = {elf_begin(fd, ELF_C_READ_MMAP, NULL), realpath(path, NULL)};
    code->files.items[code->files.count++] = file;
    if (!file.path)
        return hl_fail_errno(err, "cannot find its full path");
    HL_TRY(take_machine(code, file.elf, err));
    if (!hl_thumb_map_add(&code->thumb, file.elf, bias))
        return hl_fail_memory(err);

    hl_file_id id = hl_identity_of(fd);
    size_t before = code->segments.count;
    GElf_Phdr header;
    for (int i = 0; gelf_getphdr(file.elf, i, &header); i++) {
        header.p_vaddr += bias;
        if (header.p_type == PT_LOAD && header.p_flags & PF_X && header.p_filesz)
            HL_TRY(take_segment(code, file, id, &header, err));
    }
    return code->segments.count > before ? HL_OK : hl_fail(err, "holds no linked code");
}

hl_status hl_elf_code_add(hl_elf_code *code, const char *path, hl_error *err)
{
    return hl_elf_code_add_at(code, path, 0, err);
}

hl_status hl_elf_code_add_at(hl_elf_code *code, const char *path, uint64_t bias, hl_error *err)
{
    int fd = hl_identity_open(path);
    if (fd < 0)
        return hl_fail_errno(err, "%s: cannot open", path);
    hl_status status = take_file(code, path, fd, bias, err);
    close(fd);
    if (status != HL_OK)
        hl_error_prefix(err, "%s", path);
    return status;
}

const hl_elf_segment *hl_elf_code_segment(const hl_elf_code *code, uint64_t address)
{
    for (size_t i = 0; i < code->segments.count; i++) {
        const hl_elf_segment *segment = &code->segments.items[i];
        if (address >= segment->module.start && address < segment->module.end)
            return segment;
    }
    return NULL;
}

const char *hl_elf_code_architecture(const hl_elf_code *code)
{
    switch (code->machine) {
    case EM_RISCV:
        return code->isa.xlen == 32 ? "riscv32" : "riscv64";
    case EM_X86_64:
        return "x86-64";
    case EM_386:
        return "x86";
    case EM_AARCH64:
        return "aarch64";
    case EM_ARM:
        return "arm";
    default:
        return NULL;
    }
}

bool hl_elf_code_fetch(const hl_elf_code *code, uint64_t pc, hl_insn *insn)
{
    const hl_elf_segment *segment = hl_elf_code_segment(code, pc);
    if (!segment)
        return false;
    const uint8_t *bytes = segment->bytes + (pc - segment->module.start);
    unsigned size = hl_riscv_size(bytes[0]);
    if (size > segment->module.end - pc)
        return false;
    uint32_t bits = 0;
    while (size--)
        bits = bits << 8 | bytes[size];
    *insn = hl_riscv_decode(code->isa, pc, bits);
    return true;
}

void hl_elf_code_free(hl_elf_code *code)
{
    for (size_t i = 0; i < code->files.count; i++) {
        elf_end(code->files.items[i].elf);
        free(code->files.items[i].path);
    }
    hl_thumb_map_free(&code->thumb);
    free(code->files.items);
    free(code->segments.items);
    *code = (hl_elf_code){0};
}

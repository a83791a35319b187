/*
 * Every importer, the detection of formats, and the RISC-V decoder. The input is a digit for the
 * format (from @ on, with no ELF file), 22 bytes of RISC-V code that lie at 0x100, and then the
 * file to import.
 */
#include <elf.h>
#include <string.h>

#include "common/array.h"
#include "tests/fuzz/fuzz.h"
#include "traces/format/writer.h"
#include "traces/import/import.h"

enum {
    CODE_SIZE = 22
};

/* Setting up the real writer would take most of the time. This one checks what it is given. */
struct hl_writer {
    hl_position length;
};

hl_status hl_writer_create(hl_writer **out, const char *path, const hl_origin *origin,
                           hl_error *err)
{
    *out = calloc(1, sizeof **out);
    return HL_OK;
}

hl_status hl_writer_add(hl_writer *writer, uint32_t thread, const hl_branch *branches, size_t count,
                        hl_error *err)
{
    require(!count || (thread >= 1 && thread <= HL_MAX_THREAD));
    for (size_t i = 0; i < count; i++) {
        require(branches[i].kind <= HL_TRAP_RET);
        writer->length = hl_position_sum(writer->length, (hl_position){1, branches[i].insns});
    }
    return HL_OK;
}

hl_status hl_writer_add_module(hl_writer *writer, const hl_module *module, hl_error *err)
{
    require(module->start < module->end);
    return HL_OK;
}

hl_status hl_writer_end_thread(hl_writer *writer, uint32_t thread, uint64_t insns, hl_error *err)
{
    require(thread >= 1 && thread <= HL_MAX_THREAD);
    return HL_OK;
}

hl_status hl_writer_add_gap(hl_writer *writer, hl_error *err)
{
    return HL_OK;
}

hl_position hl_writer_length(const hl_writer *writer)
{
    return writer->length;
}

hl_status hl_writer_finish(hl_writer *writer, hl_ending ending, hl_error *err)
{
    return HL_OK;
}

void hl_writer_free(hl_writer *writer)
{
    free(writer);
}

static const char *program_of(const uint8_t *code)
{
    static fuzz_file file;
    struct image {
        Elf32_Ehdr file;
        Elf32_Phdr segment;
        uint8_t code[CODE_SIZE];
    } image = {
        .file = {{0x7f, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                 ET_EXEC,
                 EM_RISCV,
                 EV_CURRENT,
                 .e_phoff = sizeof image.file,
                 .e_phentsize = sizeof image.segment,
                 1},
        .segment = {PT_LOAD, offsetof(struct image, code), 0x100, 0x100, CODE_SIZE, CODE_SIZE,
                    PF_X},
    };
    memcpy(image.code, code, CODE_SIZE);
    return fuzz_fill(&file, &image, sizeof image);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const formats[] = {
        NULL,    "text", "bt9",       "cbp2025", "champsim", "cloudsuite", "pcseq",
        "spike", "qemu", "addresses", "ibex",    "cva6",     "drmemtrace"};
    static fuzz_file file;
    if (size < 1 + CODE_SIZE)
        return 0;
    unsigned format = (data[0] & 0xf) % HL_LENGTH(formats);
    bool has_elf = data[0] < '@' && (!format || format > 5);
    const char *elfs[] = {has_elf ? program_of(data + 1) : NULL, NULL};
    hl_import_request request = {fuzz_fill(&file, data + 1 + CODE_SIZE, size - 1 - CODE_SIZE),
                                 "/dev/null", formats[format], elfs};
    hl_import_result result;
    hl_error err = {""};
    require(hl_import(&request, &result, &err) == HL_OK || *err.message);
    return 0;
}

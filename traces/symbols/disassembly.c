/*
 * The tool is given a small ELF file with a section for each range, and not the program. So it
 * starts each range on an instruction, and reads nothing between a function and its cold part.
 */
#include "traces/symbols/disassembly.h"

#include <assert.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/text.h"
#include "common/tool.h"
#include "traces/symbols/thumb.h"

enum {
    LONGEST_INSTRUCTION = 15 /* bytes, on x86 */
};

/* The string table of the file that the tool is given, and where each name starts in it. */
static const char names[] = "\0.text\0$a\0$t";
enum {
    TEXT_NAME = 1,
    ARM_NAME = 7,
    THUMB_NAME = 10,
    NAMES_SECTION = 1,
    FIRST_CODE_SECTION = 2,
};

typedef struct section {
    size_t range;
    uint64_t bias; /* an address in the process, less the same address in the file */
    const uint8_t *code;
    size_t size;
    bool is_thumb;
} section;

typedef struct job {
    hl_symbols *symbols;
    const hl_code_range *ranges;
    uint64_t time;
    hl_machine machine;
    HL_ARRAY(section) sections;
} job;

/* The last instruction's length is unknown, so it takes as many bytes as that might have. */
static bool add_section(job *j, size_t number)
{
    hl_code_range range = j->ranges[number];
    hl_machine machine = hl_symbols_machine(j->symbols, range.start, j->time);
    if (range.last - range.start > HL_LONGEST_CODE_RANGE || machine.number == EM_NONE)
        return true;
    if (!j->sections.count)
        j->machine = machine;
    if (machine.number != j->machine.number || machine.elf_class != j->machine.elf_class)
        return true;
    uint64_t bias = range.start - hl_symbols_place(j->symbols, range.start, j->time).offset;
    for (size_t more = LONGEST_INSTRUCTION; more; more--) {
        size_t size = range.last - range.start + more;
        const uint8_t *code = hl_symbols_code(j->symbols, range.start, size, j->time);
        if (code)
            return hl_array_push(&j->sections,
                                 (section){number, bias, code, size, machine.is_thumb});
    }
    return true;
}

/*
 * A stripped file does not say which code is Thumb. The branch that ends a range does, and a range
 * that falls into the next is like that one.
 */
static void correct_arm_states(job *j)
{
    for (size_t i = j->sections.count; i--;) {
        section *each = &j->sections.items[i];
        hl_code_range range = j->ranges[each->range];
        bool arm = hl_thumb_finds_branch(false, each->code, each->size, range.start, range.last);
        bool thumb = hl_thumb_finds_branch(true, each->code, each->size, range.start, range.last);
        if (arm != thumb)
            each->is_thumb = thumb;
        else if (i + 1 < j->sections.count && j->ranges[each[1].range].start == range.last + 1)
            each->is_thumb = each[1].is_thumb;
    }
}

static bool put_section(Elf *elf, GElf_Shdr header, const void *bytes, size_t size)
{
    Elf_Scn *added = elf_newscn(elf);
    Elf_Data *data = added ? elf_newdata(added) : NULL;
    if (!data)
        return false;
    *data = (Elf_Data){(void *)bytes, ELF_T_BYTE, EV_CURRENT, size, .d_align = 1};
    return gelf_update_shdr(added, &header);
}

static uint64_t address_of(const job *j, const section *each)
{
    return j->ranges[each->range].start - each->bias;
}

/* On Arm, a symbol at the start of each section says whether it is Thumb code. */
static bool put_mapping_symbols(Elf *elf, const job *j, Elf32_Sym *symbols)
{
    size_t count = j->sections.count;
    for (size_t i = 0; i < count; i++) {
        const section *each = &j->sections.items[i];
        symbols[i + 1] = (Elf32_Sym){.st_name = each->is_thumb ? THUMB_NAME : ARM_NAME,
                                     .st_value = (Elf32_Addr)address_of(j, each),
                                     .st_shndx = (Elf32_Section)(FIRST_CODE_SECTION + i)};
    }
    GElf_Shdr table = {.sh_type = SHT_SYMTAB,
                       .sh_link = NAMES_SECTION,
                       .sh_info = (GElf_Word)count + 1,
                       .sh_addralign = sizeof(Elf32_Word),
                       .sh_entsize = sizeof *symbols};
    return put_section(elf, table, symbols, (count + 1) * sizeof *symbols);
}

static bool put_sections(Elf *elf, const job *j)
{
    GElf_Ehdr header = {
        .e_ident = {[EI_CLASS] = j->machine.elf_class, [EI_DATA] = ELFDATA2LSB},
        .e_type = ET_EXEC,
        .e_machine = j->machine.number,
        .e_version = EV_CURRENT,
        .e_shstrndx = NAMES_SECTION,
    };
    bool written = gelf_newehdr(elf, j->machine.elf_class) && gelf_update_ehdr(elf, &header) &&
                   put_section(elf, (GElf_Shdr){.sh_type = SHT_STRTAB}, names, sizeof names);
    for (size_t i = 0; written && i < j->sections.count; i++) {
        const section *each = &j->sections.items[i];
        GElf_Shdr text = {.sh_name = TEXT_NAME,
                          .sh_type = SHT_PROGBITS,
                          .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                          .sh_addr = address_of(j, each)};
        written = put_section(elf, text, each->code, each->size);
    }
    Elf32_Sym *symbols = NULL;
    if (written && j->machine.number == EM_ARM) {
        symbols = calloc(j->sections.count + 1, sizeof *symbols);
        written = symbols && put_mapping_symbols(elf, j, symbols);
    }
    written = written && elf_update(elf, ELF_C_WRITE) >= 0;
    free(symbols);
    return written;
}

/* Without these, LLVM knows only the base instructions. */
static const char *extensions_of(hl_machine machine)
{
    switch (machine.number) {
    case EM_RISCV:
        return "--mattr=+m,+a,+f,+d,+c,+v,+zba,+zbb,+zbc,+zbs,+zfh";
    case EM_AARCH64:
        return "--mattr=+v9.3a,+sve2,+crypto,+sha3,+sm4,+fullfp16,+fp16fml,+mte";
    case EM_ARM:
        return "--mattr=+v8.2a,+neon,+fp-armv8,+crypto,+crc,+dsp,+db,+mp,+hwdiv,+hwdiv-arm";
    default:
        return NULL;
    }
}

static hl_status run_tool(const job *j, int input, int output, hl_error *err)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(input, ELF_C_WRITE, NULL);
    bool written = elf && put_sections(elf, j);
    elf_end(elf);
    if (!written)
        return hl_fail(err, "cannot pass the code to " HL_DISASSEMBLER ": %s", elf_errmsg(-1));
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", input);
    const char *const argv[] = {HL_DISASSEMBLER,
                                "--disassemble",
                                "--disassemble-zeroes",
                                "--no-show-raw-insn",
                                path,
                                extensions_of(j->machine),
                                NULL};
    return hl_tool_run(argv, NULL, output, err);
}

/*
 * Leaves single spaces. Cuts off a target's place in our made-up sections, and any comment but the
 * address that an operand refers to.
 */
static char *tidy(char *text)
{
    size_t used = 0;
    for (const char *at = text; *at; at++)
        if (*at > ' ' || (used && text[used - 1] != ' '))
            text[used++] = (char)(*at > ' ' ? *at : ' ');
    text[used] = '\0';
    static const char *const ends[] = {" # ", " //", " @", " <"};
    for (size_t i = 0; i < HL_LENGTH(ends); i++) {
        char *end = strstr(text, ends[i]);
        if (end && !hl_text_starts(end, " # 0x"))
            *end = '\0';
    }
    return hl_text_trim(text);
}

bool hl_instructions_read(hl_instructions *instructions, FILE *output)
{
    char *line = NULL, *rest;
    size_t room = 0, sections = 0;
    bool fits = true;
    while (fits && getline(&line, &room, output) > 0) {
        sections += hl_text_starts(line, "Disassembly of section");
        uint64_t address = strtoull(line, &rest, 16);
        if (!sections || rest == line || *rest != ':')
            continue;
        char *text = hl_array_reserve(instructions, 1) ? strdup(tidy(rest + 1)) : NULL;
        fits = text;
        if (fits)
            instructions->items[instructions->count++] =
                (hl_instruction){sections - 1, address, text};
    }
    free(line);
    return fits;
}

/* "callq 0x1130" becomes "callq 0x1130 <note>". */
static void name_target(const job *j, hl_instruction *instruction, uint64_t bias)
{
    const char *operand = strrchr(instruction->text, ' ');
    uint64_t target;
    if (!hl_text_starts(operand, " 0x") || !hl_text_digits(operand + 3, 16, &target))
        return;
    hl_place place = hl_symbols_place(j->symbols, target + bias, j->time);
    char *named = place.function && (place.entry == target + bias || place.is_stub)
                      ? hl_text_format("%s <%s>", instruction->text, place.label)
                      : NULL;
    if (named) {
        free(instruction->text);
        instruction->text = named;
    }
}

/* Turns sections into ranges, and drops what the spare bytes after each were taken for. */
static void place_in_ranges(const job *j, hl_instructions *instructions)
{
    size_t kept = 0;
    for (size_t i = 0; i < instructions->count; i++) {
        hl_instruction each = instructions->items[i];
        const section *from =
            each.range < j->sections.count ? &j->sections.items[each.range] : NULL;
        if (!from || each.address + from->bias > j->ranges[from->range].last) {
            free(each.text);
            continue;
        }
        each = (hl_instruction){from->range, each.address + from->bias, each.text};
        name_target(j, &each, from->bias);
        instructions->items[kept++] = each;
    }
    instructions->count = kept;
}

static hl_status disassemble(const job *j, hl_instructions *instructions, hl_error *err)
{
    int input = memfd_create("code", 0); /* the tool inherits it */
    FILE *output = input < 0 ? NULL : tmpfile();
    hl_status status = output ? run_tool(j, input, fileno(output), err)
                              : hl_fail_errno(err, "cannot run " HL_DISASSEMBLER);
    if (status == HL_OK &&
        (fseek(output, 0, SEEK_SET) != 0 || !hl_instructions_read(instructions, output)))
        status = hl_fail_errno(err, "cannot read what " HL_DISASSEMBLER " printed");
    place_in_ranges(j, instructions);
    if (output)
        fclose(output);
    if (input >= 0)
        close(input);
    return status;
}

hl_status hl_disassemble(hl_instructions *instructions, hl_symbols *symbols,
                         const hl_code_range *ranges, size_t count, uint64_t time, hl_error *err)
{
    assert(count <= HL_MOST_CODE_RANGES);
    job j = {.symbols = symbols, .ranges = ranges, .time = time};
    hl_status status = HL_OK;
    for (size_t i = 0; status == HL_OK && i < count; i++)
        status = add_section(&j, i) ? HL_OK : hl_fail_memory(err);
    if (j.machine.number == EM_ARM)
        correct_arm_states(&j);
    if (status == HL_OK && j.sections.count)
        status = disassemble(&j, instructions, err);
    free(j.sections.items);
    return status;
}

void hl_instructions_free(hl_instructions *instructions)
{
    for (size_t i = 0; i < instructions->count; i++)
        free(instructions->items[i].text);
    free(instructions->items);
    *instructions = (hl_instructions){0};
}

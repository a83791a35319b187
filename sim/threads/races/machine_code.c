/*
 * An atomic operation that writes and reads has a lock prefix, or is an xchg. An atomic load or
 * store is a plain move, and is known only by its source line. Calls are followed into other
 * libraries by way of the relocations of the global offset table.
 */
#include "sim/threads/races/machine_code.h"

#include <Zydis/Zydis.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/search.h"
#include "sim/threads/races/stack.h"
#include "traces/isa/aarch64.h"
#include "traces/symbols/identity.h"
#include "traces/symbols/own_code.h"

/* Where a call leads: to a place, or else to code that is not read, with these effects. */
typedef struct destination {
    hl_code_place place;
    uint8_t effects;
    bool never_returns;
} destination;

typedef struct slot {
    uint64_t address;
    const char *import; /* until it has been looked up */
    destination leads;
} slot;

struct hl_code_file {
    const char *path;
    hl_image image;
    bool is_x86; /* if not, its functions are unknown code, and only `effects` says more */
    ZydisDecoder decoder;
    hl_routine *routines; /* one for each of the image's functions; NULL if it is unreadable */
    HL_ARRAY(slot) slots; /* by address */
    bool is_summed;
    unsigned effects;
};

typedef struct decoded {
    uint64_t address;
    ZydisDecodedInstruction is;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} decoded;

static const destination unknown = {.effects = HL_CODE_UNKNOWN};

static bool matches(const char *name, const char *const *patterns)
{
    while (name && *patterns && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return name && *patterns;
}

static void read_relocations(hl_machine_code *code, hl_code_file *file, Elf *elf, Elf_Scn *section)
{
    GElf_Shdr header, table;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA ||
        !gelf_getshdr(elf_getscn(elf, header.sh_link), &table))
        return;
    Elf_Data *symbols = elf_getdata(elf_getscn(elf, header.sh_link), NULL);
    GElf_Rela entry;
    for (int i = 0; gelf_getrela(elf_getdata(section, NULL), i, &entry); i++) {
        slot s = {entry.r_offset, NULL, {.place = {file, (uint64_t)entry.r_addend}}};
        GElf_Sym symbol;
        if (GELF_R_SYM(entry.r_info) &&
            gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol)) {
            s.leads.place.address = symbol.st_value;
            s.import = symbol.st_shndx ? NULL : elf_strptr(elf, table.sh_link, symbol.st_name);
        }
        code->races->exhausted |= !hl_array_push(&file->slots, s);
    }
}

static int by_address(const void *left, const void *right)
{
    return hl_compare(((const slot *)left)->address, ((const slot *)right)->address);
}

static bool has_release(Elf *aarch64)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(aarch64, section));) {
        bool is_code = gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR;
        const Elf_Data *data = is_code ? elf_getdata(section, NULL) : NULL;
        size_t size = data && data->d_buf ? data->d_size : 0;
        for (size_t at = 0; at + HL_AARCH64_SIZE <= size; at += HL_AARCH64_SIZE)
            if (hl_aarch64_releases(hl_aarch64_bits((const uint8_t *)data->d_buf + at)))
                return true;
    }
    return false;
}

static void load(hl_machine_code *code, hl_code_file *file)
{
    int fd = hl_identity_open(file->path);
    if (fd < 0)
        return;
    hl_module whole = {.path = file->path, .end = UINT64_MAX, .id = hl_identity_of(fd)};
    close(fd);
    hl_error ignored;
    if (hl_image_open(&file->image, &whole, NULL, &ignored) != HL_OK)
        return;
    (void)hl_image_load_debug(&file->image, &ignored); /* without lines, lock prefixes still show */
    GElf_Addr bias;
    GElf_Ehdr header;
    Elf *elf = dwfl_module_getelf(file->image.dwfl_module, &bias);
    if (!gelf_getehdr(elf, &header))
        return;
    file->is_x86 = header.e_machine == EM_X86_64 || header.e_machine == EM_386;
    if (!file->is_x86) {
        file->is_summed = true;
        file->effects = header.e_machine != EM_AARCH64 || has_release(elf) ? HL_CODE_RELEASES : 0;
    }
    if (header.e_machine == EM_386)
        ZydisDecoderInit(&file->decoder, ZYDIS_MACHINE_MODE_LEGACY_32, ZYDIS_STACK_WIDTH_32);
    else
        ZydisDecoderInit(&file->decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        read_relocations(code, file, elf, section);
    if (file->slots.count)
        qsort(file->slots.items, file->slots.count, sizeof(slot), by_address);
    file->routines = calloc(file->image.functions.count + 1, sizeof *file->routines);
    code->races->exhausted |= !file->routines;
}

hl_code_file *hl_machine_code_open(hl_machine_code *code, const char *path)
{
    static const char *const runtimes[] = {
        "/libc.so",   "/libc-2.",      "/libm.so",    "/libpthread",       "/ld-linux",
        "/libgcc_s.", "/libstdc++.",   "/libc++",     "/libgomp.",         "/libomp",
        "/libiomp5.", "/libgfortran.", "/vgpreload_", HL_RACE_ANNOTATIONS, NULL};
    if (!path || hl_race_text_holds(path, runtimes))
        return NULL;
    for (size_t i = 0; i < code->files.count; i++)
        if (strcmp(code->files.items[i]->path, path) == 0)
            return code->files.items[i]->routines ? code->files.items[i] : NULL;
    hl_code_file *file = hl_races_own(code->races, calloc(1, sizeof *file));
    if (!file || !hl_array_push(&code->files, file)) {
        code->races->exhausted = true;
        return NULL;
    }
    file->path = path;
    load(code, file);
    return file->routines ? file : NULL;
}

static uint64_t exported_at(hl_code_file *file, const char *name)
{
    Dwfl_Module *module = file->image.dwfl_module;
    int count = dwfl_module_getsymtab(module);
    for (int i = dwfl_module_getsymtab_first_global(module); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr address;
        const char *found = dwfl_module_getsym_info(module, i, &symbol, &address, NULL, NULL, NULL);
        if (found && symbol.st_shndx != SHN_UNDEF && strcmp(found, name) == 0)
            return address;
    }
    return 0;
}

/* A lock that the tools can see may pass on order that another thread got from an atomic. */
static destination look_up(hl_machine_code *code, const char *import)
{
    static const char *const locks[] = {"pthread_mutex_",
                                        "pthread_rwlock_",
                                        "pthread_spin_",
                                        "pthread_cond_",
                                        "pthread_barrier_",
                                        "condition_variable",
                                        "sem_",
                                        "mtx_",
                                        "cnd_",
                                        NULL};
    static const char *const creations[] = {"pthread_create", "thrd_create", "_M_start_thread",
                                            NULL};
    static const char *const joins[] = {"pthread_join", "join_np", "thrd_join", "6thread4join",
                                        NULL};
    static const char *const ends[] = {
        "abort",       "exit",          "_exit",          "__assert_fail",   "__stack_chk_fail",
        "__cxa_throw", "__cxa_rethrow", "_ZSt*__throw_*", "_ZSt9terminatev", "_Unwind_Resume",
        NULL};
    if (matches(import, ends))
        return (destination){.never_returns = true};
    if (hl_race_text_holds(import, locks))
        return (destination){.effects = HL_CODE_RELEASES_UNKNOWN | HL_CODE_WAITS};
    if (hl_race_text_holds(import, creations))
        return (destination){.effects = HL_CODE_RELEASES_UNKNOWN};
    if (hl_race_text_holds(import, joins))
        return (destination){.effects = HL_CODE_WAITS};
    for (size_t i = 0; i < code->races->modules.count; i++) {
        hl_code_file *file = hl_machine_code_open(code, code->races->modules.items[i].path);
        uint64_t address = file ? exported_at(file, import) : 0;
        if (address)
            return (destination){.place = {file, address}};
    }
    return (destination){0};
}

static destination through_slot(hl_machine_code *code, hl_code_file *file, uint64_t address)
{
    size_t after = hl_array_count_up_to(&file->slots, address);
    slot *s = after ? &file->slots.items[after - 1] : NULL;
    if (!s || s->address != address)
        return unknown;
    if (s->import)
        s->leads = look_up(code, s->import);
    s->import = NULL;
    return s->leads;
}

static bool decode(hl_code_file *file, uint64_t address, decoded *d)
{
    Dwarf_Addr offset = address, bias;
    Elf_Scn *section = dwfl_module_address_section(file->image.dwfl_module, &offset, &bias);
    Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
    d->address = address;
    return file->is_x86 && data && data->d_buf && offset < data->d_size &&
           ZYAN_SUCCESS(ZydisDecoderDecodeFull(&file->decoder, (char *)data->d_buf + offset,
                                               data->d_size - offset, &d->is, d->operands));
}

/* The address that an operand gives, if no register but the program counter goes into it; or 0. */
static uint64_t fixed_address(const decoded *d, int operand)
{
    ZyanU64 address;
    return ZYAN_SUCCESS(
               ZydisCalcAbsoluteAddress(&d->is, &d->operands[operand], d->address, &address))
               ? address
               : 0;
}

/* A stub in the PLT is a jump through a slot, perhaps after an endbr64. */
static destination through_stub(hl_machine_code *code, hl_code_file *file, uint64_t address)
{
    const hl_function *function = hl_functions_find(&file->image.functions, address);
    if (!function || !function->symbol || strcmp(function->symbol, HL_PLT_SYMBOL) != 0)
        return (destination){.place = {file, address}};
    decoded d;
    bool valid = decode(file, address, &d);
    if (valid && d.is.mnemonic == ZYDIS_MNEMONIC_ENDBR64)
        valid = decode(file, address + d.is.length, &d);
    return valid ? through_slot(code, file, fixed_address(&d, 0)) : unknown;
}

/* The slot that each general register was last loaded from, or the address that it was given. */
typedef struct registers {
    uint64_t slot[16], address[16];
} registers;

static int number_of(const ZydisDecodedOperand *operand)
{
    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
        return -1;
    ZydisRegister whole =
        ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value);
    return whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15
               ? (int)(whole - ZYDIS_REGISTER_RAX)
               : -1;
}

/* Rust calls most functions through a register that it has just loaded. */
static void track(registers *held, const decoded *d)
{
    int number = d->is.operand_count_visible ? number_of(&d->operands[0]) : -1;
    if (number < 0 || !(d->operands[0].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) ||
        d->is.mnemonic == ZYDIS_MNEMONIC_POP)
        return;
    bool from_memory =
        d->is.operand_count_visible == 2 && d->operands[1].type == ZYDIS_OPERAND_TYPE_MEMORY;
    uint64_t source = from_memory ? fixed_address(d, 1) : 0;
    held->slot[number] = d->is.mnemonic == ZYDIS_MNEMONIC_MOV ? source : 0;
    held->address[number] = d->is.mnemonic == ZYDIS_MNEMONIC_LEA ? source : 0;
}

static destination destination_of(hl_machine_code *code, hl_code_file *file, const decoded *d,
                                  const registers *held)
{
    int number = number_of(&d->operands[0]);
    if (d->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return through_stub(code, file, fixed_address(d, 0));
    if (number >= 0 && held->address[number] && d->is.mnemonic == ZYDIS_MNEMONIC_CALL)
        return through_stub(code, file, held->address[number]);
    return through_slot(code, file, number >= 0 ? held->slot[number] : fixed_address(d, 0));
}

/*
 * The language's library pairs its atomic writes with atomic loads, which show in the line table.
 * Anyone else's may be read by `while (!flag)`.
 */
static uint8_t effects_of(hl_machine_code *code, hl_code_file *file, hl_function *function,
                          const decoded *d)
{
    unsigned actions = 0;
    for (int i = 0; i < d->is.operand_count_visible; i++)
        if (d->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            actions |= d->operands[i].actions;
    if (!actions || d->is.meta.category == ZYDIS_CATEGORY_WIDENOP)
        return 0;
    hl_source_line at = hl_lines_find(&file->image.lines, d->address);
    hl_race_frame frame = {.module = file->path, .file = at.file, .line = at.line};
    unsigned line = hl_is_atomic_header(at.file) ? HL_LINE_STORES | HL_LINE_LOADS
                                                 : hl_atomic_lines_find(&code->lines, frame);
    if (line & HL_LINE_RELAXED)
        return 0;
    if (d->is.attributes & ZYDIS_ATTRIB_HAS_LOCK || d->is.mnemonic == ZYDIS_MNEMONIC_XCHG) {
        bool is_own = hl_is_own_code("", at.file, hl_functions_label(function, ""));
        return HL_CODE_RELEASES | HL_CODE_ACQUIRES | (is_own ? HL_CODE_RELEASES_TO_ANY : 0);
    }
    return (line & HL_LINE_STORES && actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? HL_CODE_RELEASES
                                                                               : 0) |
           (line & HL_LINE_LOADS && actions & ZYDIS_OPERAND_ACTION_MASK_READ ? HL_CODE_ACQUIRES
                                                                             : 0);
}

static bool loads_from_afar(const decoded *d)
{
    for (int i = 0; i < d->is.operand_count_visible; i++) {
        const ZydisDecodedOperand *o = &d->operands[i];
        if (o->type == ZYDIS_OPERAND_TYPE_MEMORY && o->actions & ZYDIS_OPERAND_ACTION_MASK_READ)
            return o->mem.segment != ZYDIS_REGISTER_FS && o->mem.base != ZYDIS_REGISTER_RSP &&
                   !(o->mem.base == ZYDIS_REGISTER_RBP && o->mem.disp.value < 0) &&
                   d->is.meta.category != ZYDIS_CATEGORY_WIDENOP;
    }
    return false;
}

static hl_decoded_instruction describe(hl_machine_code *code, hl_routine *routine,
                                       hl_function *function, const decoded *d,
                                       const registers *held)
{
    ZydisInstructionCategory category = d->is.meta.category;
    bool jumps = category == ZYDIS_CATEGORY_UNCOND_BR || category == ZYDIS_CATEGORY_COND_BR;
    hl_decoded_instruction instruction = {
        .address = d->address,
        .is_jump = jumps,
        .falls_through = category != ZYDIS_CATEGORY_UNCOND_BR && category != ZYDIS_CATEGORY_RET &&
                         d->is.mnemonic != ZYDIS_MNEMONIC_UD2,
    };
    routine->returns |= category == ZYDIS_CATEGORY_RET;
    if (!(jumps || category == ZYDIS_CATEGORY_CALL) || !d->is.operand_count_visible) {
        instruction.effects =
            effects_of(code, routine->file, function, d) | (loads_from_afar(d) ? HL_CODE_LOADS : 0);
        return instruction;
    }
    destination to = destination_of(code, routine->file, d, held);
    if (jumps && to.place.file == routine->file && to.place.address >= function->start &&
        to.place.address < function->end) {
        instruction.target = to.place.address;
        instruction.effects = instruction.falls_through ? HL_CODE_BRANCHES : 0;
        return instruction;
    }
    routine->returns |= jumps && !to.never_returns;
    instruction.falls_through &= jumps || !to.never_returns;
    instruction.callee = to.place;
    instruction.effects = to.effects;
    instruction.jumps_anywhere = jumps && d->operands[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE &&
                                 !to.place.file && to.effects;
    return instruction;
}

static void decode_routine(hl_machine_code *code, hl_routine *routine, hl_function *function)
{
    registers held = {0};
    decoded d;
    for (uint64_t at = function->start; at < function->end && decode(routine->file, at, &d);
         at += d.is.length) {
        hl_decoded_instruction instruction = describe(code, routine, function, &d, &held);
        code->races->exhausted |= !hl_array_push(&routine->instructions, instruction);
        track(&held, &d);
    }
    routine->is_decoded = true;
}

hl_routine *hl_machine_code_routine(hl_machine_code *code, hl_code_place place)
{
    hl_functions *functions = place.file ? &place.file->image.functions : NULL;
    hl_function *function = functions ? hl_functions_find(functions, place.address) : NULL;
    if (!function)
        return NULL;
    hl_routine *routine = &place.file->routines[function - functions->items];
    routine->file = place.file;
    if (!routine->is_decoded)
        decode_routine(code, routine, function);
    return routine->instructions.count ? routine : NULL;
}

/* Keeps none of the functions, since a whole program's could be gigabytes. */
unsigned hl_machine_code_effects(hl_machine_code *code, hl_code_file *file)
{
    for (size_t i = 0; !file->is_summed && i < file->image.functions.count; i++) {
        hl_routine routine = {.file = file};
        decode_routine(code, &routine, &file->image.functions.items[i]);
        for (size_t at = 0; at < routine.instructions.count; at++)
            file->effects |= routine.instructions.items[at].effects;
        free(routine.instructions.items);
        file->is_summed = file->effects & HL_CODE_RELEASES_TO_ANY;
    }
    file->is_summed = true;
    return file->effects;
}

bool hl_code_place_is_within(hl_code_place place, const char *const *patterns)
{
    enum {
        MAX_INLINING = 64
    };
    hl_image *image = &place.file->image;
    hl_function *function = hl_functions_find(&image->functions, place.address);
    if (function && matches(hl_functions_label(function, ""), patterns))
        return true;
    hl_inlined inlined[MAX_INLINING];
    size_t count = hl_lines_inlined(&image->lines, place.address, inlined, MAX_INLINING);
    while (count && !matches(inlined[count - 1].function, patterns))
        count--;
    return count > 0;
}

char *hl_code_place_variable(hl_code_place place)
{
    hl_image *image = &place.file->image;
    return hl_variables_name(&image->variables, image->debug_module, place.address);
}

void hl_machine_code_free(hl_machine_code *code)
{
    for (size_t i = 0; i < code->files.count; i++) {
        hl_code_file *file = code->files.items[i];
        for (size_t at = 0; file->routines && at < file->image.functions.count; at++)
            free(file->routines[at].instructions.items);
        free(file->routines);
        free(file->slots.items);
        hl_image_close(&file->image);
    }
    free(code->files.items);
    hl_atomic_lines_free(&code->lines);
    *code = (hl_machine_code){0};
}

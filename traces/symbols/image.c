/* libdwfl finds separate debug files by build id and by .gnu_debuglink. */
#include "traces/symbols/image.h"

#include <string.h>
#include <unistd.h>

#include "traces/symbols/identity.h"
#include "traces/symbols/zstd_sections.h"

enum {
    SMALLEST_PAGE = 1 << 12,
    LARGEST_PAGE = 1 << 16, /* AArch64 has 4, 16 and 64 KB */
};

/* Once a module has its debug file, libdwfl asks again for what dwz moved out of that. */
static int find_debug_file(Dwfl_Module *module, void **offered, const char *name, Dwarf_Addr base,
                           const char *file, const char *link, GElf_Word checksum, char **found)
{
    Dwarf_Addr debug_bias;
    dwfl_module_info(module, NULL, NULL, NULL, &debug_bias, NULL, NULL, NULL);
    if (!*offered || debug_bias != (Dwarf_Addr)-1)
        return dwfl_standard_find_debuginfo(module, offered, name, base, file, link, checksum,
                                            found);
    *found = strdup(*offered);
    return hl_identity_open(*offered);
}

static const Dwfl_Callbacks callbacks = {
    .find_elf = dwfl_build_id_find_elf,
    .find_debuginfo = find_debug_file,
    .section_address = dwfl_offline_section_address,
};

static uint64_t pages_touched(uint64_t start, uint64_t end, uint64_t page)
{
    return (end + page - 1) / page - start / page;
}

/* A debug file has lost the segments' offsets, so it serves only a mapping of a whole segment. */
static bool find_bias_by_size(hl_image *image, const hl_module *module, const GElf_Phdr *segment)
{
    for (uint64_t page = SMALLEST_PAGE; page <= LARGEST_PAGE; page *= 4) {
        image->bias = (module->start / page - segment->p_vaddr / page) * page;
        if (pages_touched(module->start, module->end, page) ==
            pages_touched(segment->p_vaddr, segment->p_vaddr + segment->p_memsz, page))
            return true;
        if ((module->start | module->end) % (4 * page))
            break;
    }
    return false;
}

static bool find_bias_by_offset(hl_image *image, const hl_module *module, const GElf_Phdr *segment)
{
    image->bias = (module->start - module->offset) - (segment->p_vaddr - segment->p_offset);
    return module->offset < segment->p_offset + segment->p_filesz &&
           segment->p_offset < module->offset + (module->end - module->start);
}

/* The executable segment that overlaps the mapping says where the file believes it to be. */
static bool find_bias(hl_image *image, const hl_module *module)
{
    GElf_Addr unused;
    Elf *elf = dwfl_module_getelf(image->dwfl_module, &unused);
    size_t count = 0;
    if (!elf || elf_getphdrnum(elf, &count) != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr segment;
        if (gelf_getphdr(elf, (int)i, &segment) && segment.p_type == PT_LOAD &&
            segment.p_flags & PF_X &&
            (image->has_code ? find_bias_by_offset : find_bias_by_size)(image, module, &segment))
            return true;
    }
    return false;
}

static hl_status open_same_build(const hl_module *module, int *fd, hl_error *err)
{
    if (module->id.kind == HL_ID_NONE)
        return hl_fail(err, "%s: could not be read when it was recorded", module->path);
    *fd = hl_identity_open(module->path);
    if (*fd < 0)
        return hl_fail_errno(err, "%s", module->path);
    hl_file_id id = hl_identity_of(*fd);
    if (hl_file_id_equal(&id, &module->id))
        return HL_OK;
    close(*fd);
    return hl_fail(err, "%s: changed since it was recorded (its %s)", module->path,
                   module->id.kind == HL_ID_BUILD ? "build id differs" : "contents differ");
}

/* Takes `fd` over. The caller ends *dwfl, even if this returns NULL. */
static Dwfl_Module *report_file(Dwfl **dwfl, const char *path, int fd)
{
    *dwfl = dwfl_begin(&callbacks);
    Dwfl_Module *module = *dwfl ? dwfl_report_elf(*dwfl, path, path, fd, 0, true) : NULL;
    if (!module)
        close(fd);
    return module && dwfl_report_end(*dwfl, NULL, NULL) == 0 ? module : NULL;
}

/* The symbols may be in a debug file, and libdwfl tells which only along with one of them. */
static bool load_code_map(hl_image *image)
{
    GElf_Addr unused;
    GElf_Sym symbol;
    Elf *with_symbols = dwfl_module_getelf(image->dwfl_module, &unused);
    if (dwfl_module_getsymtab(image->dwfl_module) > 1)
        dwfl_module_getsym_info(image->dwfl_module, 1, &symbol, &unused, NULL, &with_symbols, NULL);
    return hl_functions_load(&image->functions, image->dwfl_module) &&
           hl_thumb_map_add(&image->thumb, with_symbols, 0);
}

/* A debug file alone gives names and lines, if the code itself is not to be had. */
static hl_status load(hl_image *image, hl_module module, const hl_binaries *binaries, hl_error *err)
{
    const char *copy = hl_binaries_find(binaries, &module.id, true);
    const char *debug_file = hl_binaries_find(binaries, &module.id, false);
    module.path = copy ? copy : module.path;
    int fd;
    image->has_code = open_same_build(&module, &fd, err) == HL_OK;
    if (!image->has_code) {
        if (!debug_file)
            return HL_FAILED;
        module.path = debug_file;
        HL_TRY(open_same_build(&module, &fd, err));
    }
    if (fstat(fd, &image->status) != 0) {
        close(fd);
        return hl_fail_errno(err, "%s", module.path);
    }
    image->dwfl_module = report_file(&image->dwfl, module.path, fd);
    if (!image->dwfl_module)
        return hl_fail(err, "%s: %s", module.path, dwfl_errmsg(-1));
    void **offered;
    dwfl_module_info(image->dwfl_module, &offered, NULL, NULL, NULL, NULL, NULL, NULL);
    *offered = (void *)debug_file;
    if (!find_bias(image, &module))
        return hl_fail(err, "%s: none of its code segments was mapped", module.path);
    return load_code_map(image) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_image_open(hl_image *image, const hl_module *module, const hl_binaries *binaries,
                        hl_error *err)
{
    *image = (hl_image){0};
    hl_status status = load(image, *module, binaries, err);
    if (status != HL_OK)
        hl_image_close(image);
    return status;
}

static hl_status expand_debug_file(const char *path, int *expanded, hl_error *err)
{
    int fd = hl_identity_open(path);
    if (fd < 0)
        return HL_END;
    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
    hl_status status = hl_zstd_sections_expand(elf, expanded, err);
    elf_end(elf);
    close(fd);
    return status;
}

/* libdwfl first looks for the debug information, which tells in which file that is. */
static hl_status find_debug_module(hl_image *image, hl_error *err)
{
    Dwarf_Addr unused;
    const char *own_file, *debug_file;
    image->debug_module = image->dwfl_module;
    dwfl_module_getdwarf(image->dwfl_module, &unused);
    dwfl_module_info(image->dwfl_module, NULL, NULL, NULL, NULL, NULL, &own_file, &debug_file);
    const char *path = debug_file ? debug_file : own_file;
    int fd;
    hl_status status =
        debug_file
            ? expand_debug_file(debug_file, &fd, err)
            : hl_zstd_sections_expand(dwfl_module_getelf(image->dwfl_module, &unused), &fd, err);
    if (status == HL_END)
        return HL_OK;
    if (status == HL_OK && (image->debug_module = report_file(&image->expanded, path, fd)))
        return HL_OK;
    if (status == HL_OK)
        hl_error_set(err, "%s", dwfl_errmsg(-1));
    image->debug_module = image->dwfl_module;
    hl_error_prefix(err, "%s: its debug sections, compressed with zstd, cannot be read", path);
    return HL_FAILED;
}

hl_status hl_image_load_debug(hl_image *image, hl_error *err)
{
    if (!image->dwfl_module || image->debug_module)
        return HL_OK;
    HL_TRY(find_debug_module(image, err));
    if (hl_lines_load(&image->lines, image->debug_module))
        return HL_OK;
    hl_lines_free(&image->lines);
    return hl_fail_memory(err);
}

void hl_image_close(hl_image *image)
{
    hl_lines_free(&image->lines);
    hl_functions_free(&image->functions);
    hl_thumb_map_free(&image->thumb);
    hl_variables_free(&image->variables);
    dwfl_end(image->expanded);
    dwfl_end(image->dwfl);
    *image = (hl_image){0};
}

bool hl_image_find_entries(const hl_module *module, const hl_binaries *binaries,
                           const char *function, hl_addresses *entries)
{
    hl_image image;
    hl_error nameless;
    if (!*module->path || hl_image_open(&image, module, binaries, &nameless) != HL_OK)
        return true;
    bool fits = true;
    for (size_t i = 0; fits && i < image.functions.count; i++)
        if (hl_functions_is_entry_of(&image.functions.items[i], function))
            fits = hl_array_push(entries, image.functions.items[i].start + image.bias);
    hl_image_close(&image);
    return fits;
}

void hl_image_suggest(const hl_module *module, const hl_binaries *binaries, const char *typed,
                      hl_near_name *near)
{
    hl_image image;
    hl_error nameless;
    if (!*module->path || hl_image_open(&image, module, binaries, &nameless) != HL_OK)
        return;
    for (size_t i = 0; i < image.functions.count; i++)
        if (image.functions.items[i].symbol)
            hl_near_name_offer(near, typed, hl_functions_label(&image.functions.items[i], ""));
    hl_image_close(&image);
}

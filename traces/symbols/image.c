/* libdwfl finds separate debug files by build id and by .gnu_debuglink. */
#include "traces/symbols/image.h"

#include <unistd.h>

#include "traces/symbols/identity.h"

static const Dwfl_Callbacks callbacks = {
    .find_elf = dwfl_build_id_find_elf,
    .find_debuginfo = dwfl_standard_find_debuginfo,
    .section_address = dwfl_offline_section_address,
};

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
            segment.p_flags & PF_X && module->offset < segment.p_offset + segment.p_filesz &&
            segment.p_offset < module->offset + (module->end - module->start)) {
            image->bias = (module->start - module->offset) - (segment.p_vaddr - segment.p_offset);
            return true;
        }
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

static hl_status load(hl_image *image, const hl_module *module, hl_error *err)
{
    int fd;
    HL_TRY(open_same_build(module, &fd, err));
    image->dwfl = fstat(fd, &image->status) == 0 ? dwfl_begin(&callbacks) : NULL;
    if (image->dwfl)
        image->dwfl_module = dwfl_report_elf(image->dwfl, module->path, module->path, fd, 0, true);
    if (!image->dwfl_module) {
        close(fd);
        return hl_fail(err, "%s: %s", module->path, dwfl_errmsg(-1));
    }
    if (dwfl_report_end(image->dwfl, NULL, NULL) != 0 || !find_bias(image, module))
        return hl_fail(err, "%s: none of its code segments was mapped", module->path);
    return hl_functions_load(&image->functions, image->dwfl_module) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_image_open(hl_image *image, const hl_module *module, hl_error *err)
{
    *image = (hl_image){0};
    hl_status status = load(image, module, err);
    if (status != HL_OK)
        hl_image_close(image);
    return status;
}

hl_lines *hl_image_lines(hl_image *image)
{
    if (image->dwfl_module && !image->lines_loaded &&
        !hl_lines_load(&image->lines, image->dwfl_module))
        hl_lines_free(&image->lines);
    image->lines_loaded = true;
    return &image->lines;
}

void hl_image_close(hl_image *image)
{
    hl_lines_free(&image->lines);
    hl_functions_free(&image->functions);
    hl_variables_free(&image->variables);
    dwfl_end(image->dwfl);
    *image = (hl_image){0};
}

bool hl_image_find_entries(const hl_module *module, const char *function, hl_addresses *entries)
{
    hl_image image;
    hl_error nameless;
    if (!*module->path || hl_image_open(&image, module, &nameless) != HL_OK)
        return true;
    bool fits = true;
    for (size_t i = 0; fits && i < image.functions.count; i++)
        if (hl_functions_is_entry_of(&image.functions.items[i], function))
            fits = hl_array_push(entries, image.functions.items[i].start + image.bias);
    hl_image_close(&image);
    return fits;
}

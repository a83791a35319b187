/* Copies the file, replaces each section's data, and has libelf lay the copy out again. */
#include "traces/symbols/zstd_sections.h"

#include <gelf.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "common/array.h"

enum {
    COMPRESSED_BY_ZSTD = 2 /* ELFCOMPRESS_ZSTD, which older <elf.h> lack */
};

typedef HL_ARRAY(void *) buffers;

static Elf_Scn *next_compressed(Elf *elf, Elf_Scn *section, GElf_Chdr *compression)
{
    while ((section = elf_nextscn(elf, section)))
        if (gelf_getchdr(section, compression) && compression->ch_type == COMPRESSED_BY_ZSTD)
            break;
    return section;
}

static hl_status expand(Elf *elf, Elf_Scn *section, const GElf_Chdr *compression, buffers *kept,
                        hl_error *err)
{
    GElf_Shdr header;
    Elf_Data *data = elf_getdata(section, NULL);
    size_t skipped = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
    if (!data || data->d_size < skipped || !gelf_getshdr(section, &header))
        return hl_fail(err, "%s", elf_errmsg(-1));
    void *plain = hl_array_reserve(kept, 1) ? malloc(compression->ch_size) : NULL;
    if (!plain)
        return hl_fail_memory(err);
    kept->items[kept->count++] = plain;
    size_t size = ZSTD_decompress(plain, compression->ch_size, (char *)data->d_buf + skipped,
                                  data->d_size - skipped);
    if (ZSTD_isError(size))
        return hl_fail(err, "%s", ZSTD_getErrorName(size));
    data->d_buf = plain;
    data->d_size = size;
    data->d_type = ELF_T_BYTE;
    elf_flagdata(data, ELF_C_SET, ELF_F_DIRTY);
    header.sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
    return gelf_update_shdr(section, &header) ? HL_OK : hl_fail(err, "%s", elf_errmsg(-1));
}

static hl_status expand_all(int fd, hl_error *err)
{
    Elf *elf = elf_begin(fd, ELF_C_RDWR, NULL);
    buffers kept = {0};
    hl_status status = HL_OK;
    GElf_Chdr compression;
    for (Elf_Scn *at = NULL; status == HL_OK && (at = next_compressed(elf, at, &compression));)
        status = expand(elf, at, &compression, &kept, err);
    if (status == HL_OK && elf_update(elf, ELF_C_WRITE) < 0)
        status = hl_fail(err, "%s", elf_errmsg(-1));
    elf_end(elf);
    for (size_t i = 0; i < kept.count; i++)
        free(kept.items[i]);
    free(kept.items);
    return status;
}

static hl_status copy(Elf *elf, int fd, hl_error *err)
{
    size_t size;
    const char *contents = elf_rawfile(elf, &size);
    if (!contents)
        return hl_fail(err, "%s", elf_errmsg(-1));
    for (ssize_t written; size; contents += written, size -= (size_t)written)
        if ((written = write(fd, contents, size)) < 0)
            return hl_fail_errno(err, "cannot copy it");
    return HL_OK;
}

hl_status hl_zstd_sections_expand(Elf *elf, int *fd, hl_error *err)
{
    if (!next_compressed(elf, NULL, &(GElf_Chdr){0}))
        return HL_END;
    *fd = memfd_create("debug sections", MFD_CLOEXEC);
    if (*fd < 0)
        return hl_fail_errno(err, "cannot copy it");
    hl_status status = copy(elf, *fd, err);
    if (status == HL_OK)
        status = expand_all(*fd, err);
    if (status != HL_OK)
        close(*fd);
    return status;
}

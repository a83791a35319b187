/* libdw passes over the sums, so this reads just enough of a line table's header to find them. */
#include "traces/symbols/checksums.h"

#include <dwarf.h>
#include <endian.h>
#include <string.h>

/* Where the fields lie in a header of the 32-bit format. */
enum {
    VERSION_AT = 4,
    LENGTH_AT = 8, /* of the rest of the header */
    REST_AT = 12,
    OPCODE_BASE_AT = 17,
};

/* libdw has already uncompressed the section in place. */
static const Elf_Data *line_section(Elf *elf)
{
    size_t names;
    GElf_Shdr header;
    if (!elf || elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && strcmp(name, ".debug_line") == 0)
            return elf_getdata(section, NULL);
    }
    return NULL;
}

/* Where the table of files starts; `size` if the folders before it are not in the usual form. */
static size_t skip_folders(const uint8_t *header, size_t size)
{
    static const uint8_t usual[] = {1, DW_LNCT_path, DW_FORM_line_strp};
    size_t at = OPCODE_BASE_AT + (size_t)header[OPCODE_BASE_AT];
    if (at + sizeof usual + 2 > size || memcmp(header + at, usual, sizeof usual) != 0)
        return size;
    at += sizeof usual;
    size_t folders = header[at] & 0x7f;
    if (header[at++] & 0x80)
        folders |= (size_t)header[at++] << 7;
    return at + folders * sizeof(uint32_t);
}

static hl_checksums find_in_header(const uint8_t *header, size_t room)
{
    uint32_t rest;
    if (room <= OPCODE_BASE_AT || header[VERSION_AT] != 5)
        return (hl_checksums){0};
    memcpy(&rest, header + LENGTH_AT, sizeof rest);
    size_t size = REST_AT + (size_t)le32toh(rest);
    size_t files = size <= room ? skip_folders(header, size) : size;
    /* A count of columns, and then each one's meaning and form. */
    for (size_t i = 0; files + 2 * i + 2 < size && i < header[files]; i++)
        if (header[files + 2 * i + 1] == DW_LNCT_MD5)
            return (hl_checksums){header + files, size - files};
    return (hl_checksums){0};
}

hl_checksums hl_checksums_of_unit(Dwarf_Die *unit)
{
    const Elf_Data *data = line_section(dwarf_getelf(dwarf_cu_getdwarf(unit->cu)));
    Dwarf_Attribute attribute;
    Dwarf_Word offset;
    if (!data || !data->d_buf ||
        dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) != 0 ||
        offset >= data->d_size)
        return (hl_checksums){0};
    return find_in_header((const uint8_t *)data->d_buf + offset, data->d_size - offset);
}

bool hl_checksums_hold(hl_checksums checksums, const uint8_t sum[HL_CHECKSUM_SIZE])
{
    return checksums.table && memmem(checksums.table, checksums.size, sum, HL_CHECKSUM_SIZE);
}

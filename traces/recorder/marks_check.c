/* HOTLOOP_START leaves a string in the section .comment, which is not loaded and survives strip. */
#include "traces/recorder/marks_check.h"

#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "traces/symbols/identity.h"

static const char start_comment[] = "HOTLOOP_START"; /* as marks.h has it */

static bool is_start_comment(Elf *elf, size_t names, Elf_Scn *section)
{
    GElf_Shdr header;
    const char *name =
        gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
    Elf_Data *data = name && strcmp(name, ".comment") == 0 ? elf_getdata(section, NULL) : NULL;
    return data && data->d_buf &&
           memmem(data->d_buf, data->d_size, start_comment, sizeof start_comment);
}

bool hl_marks_has_start(const char *path)
{
    int fd = hl_identity_open(path);
    if (fd < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    size_t names;
    bool found = false;
    if (elf_getshdrstrndx(elf, &names) == 0)
        for (Elf_Scn *section = NULL; !found && (section = elf_nextscn(elf, section));)
            found = is_start_comment(elf, names, section);
    elf_end(elf);
    close(fd);
    return found;
}

/* A dynamically linked program names its loader in a PT_INTERP segment. */
#include "traces/symbols/linkage.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

static bool lacks_loader(Elf *elf)
{
    size_t count;
    if (!elf || elf_kind(elf) != ELF_K_ELF || elf_getphdrnum(elf, &count) != 0)
        return false;
    GElf_Phdr segment;
    for (size_t i = 0; i < count; i++)
        if (!gelf_getphdr(elf, (int)i, &segment) || segment.p_type == PT_INTERP)
            return false;
    return true;
}

bool hl_program_is_static(const char *path)
{
    int fd = strstr(path, "/ld-linux") ? -1 : open(path, O_RDONLY | O_CLOEXEC); /* the loader */
    if (fd < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    bool is_static = lacks_loader(elf);
    elf_end(elf);
    close(fd);
    return is_static;
}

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

static bool is_32_bit(Elf *elf)
{
    return gelf_getclass(elf) == ELFCLASS32;
}

static bool ask(const char *path, bool (*question)(Elf *))
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    bool answer = question(elf);
    elf_end(elf);
    close(fd);
    return answer;
}

bool hl_program_is_static(const char *path)
{
    return !strstr(path, "/ld-linux") && ask(path, lacks_loader); /* the loader names none */
}

bool hl_program_is_32_bit(const char *path)
{
    return ask(path, is_32_bit);
}

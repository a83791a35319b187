/* Each is known by the function that starts it, whether that is linked in or in a library. */
#include "traces/recorder/sanitizers.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "common/array.h"

static const struct {
    const char *symbol, *option;
} sanitizers[] = {
    {"__asan_init", "address"},
    {"__tsan_init", "thread"},
    {"__msan_init", "memory"},
};

/* A weak reference only asks whether the sanitizer is there. */
static const char *search_table(Elf *elf, Elf_Scn *section, size_t names)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        for (size_t j = 0; name && j < HL_LENGTH(sanitizers); j++)
            if (GELF_ST_BIND(symbol.st_info) != STB_WEAK && strcmp(name, sanitizers[j].symbol) == 0)
                return sanitizers[j].option;
    }
    return NULL;
}

static const char *search_file(Elf *elf)
{
    const char *option = NULL;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; !option && (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) &&
            (header.sh_type == SHT_DYNSYM || header.sh_type == SHT_SYMTAB))
            option = search_table(elf, section, header.sh_link);
    return option;
}

hl_status hl_sanitizers_refuse(const char *path, const char *program, hl_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return HL_OK;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    const char *option = search_file(elf);
    elf_end(elf);
    close(fd);
    if (!option)
        return HL_OK;
    return hl_fail(err,
                   "%s was built with -fsanitize=%s, which cannot run under Valgrind; rebuild it "
                   "without that",
                   program, option);
}

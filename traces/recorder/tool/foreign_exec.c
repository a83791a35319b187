/* Valgrind's launcher would look for a tool for that machine, and fail. */
#include "traces/recorder/tool/foreign_exec.h"

#include "traces/recorder/protocol.h"
#include "traces/recorder/tool/machine.h"

enum {
    ELF_ARM = 40,
    ELF_AARCH64 = 183,
    ELF_RISCV = 243,
};

static XArray *words;

static void add(const HChar *word)
{
    VG_(addToXA)(words, &word);
}

void hl_foreign_exec_add_word(const HChar *word)
{
    if (!words)
        words = VG_(newXA)(VG_(malloc), "hotloop.follow", VG_(free), sizeof(HChar *));
    add(word);
}

static Bool is_foreign(const HChar *path)
{
    struct {
        HChar ident[16];
        UShort type, machine;
    } header;
    Int fd = VG_(fd_open)(path, VKI_O_RDONLY, 0);
    if (fd < 0)
        return False;
    Bool is_elf = VG_(read)(fd, &header, sizeof header) == sizeof header &&
                  VG_(memcmp)(header.ident, "\177ELF", 4) == 0;
    VG_(close)(fd);
    return is_elf &&
           (header.machine == ELF_ARM || header.machine == ELF_RISCV ||
            (header.machine == ELF_AARCH64 && VG_(strcmp)(hl_machine_name, "aarch64") != 0));
}

/* Undoes what startup.c and the core have added. Returns the program's argv[0], or NULL. */
static const HChar *restore_environment(const HChar **environment)
{
    const HChar *argv0 = NULL, **kept = environment;
    for (const HChar **each = environment; *each; each++) {
        const HChar *saved = HL_AFTER(*each, HL_SAVED_PREFIX);
        const HChar *name = HL_AFTER(*each, HL_SAVED_ARGV0 "=");
        const HChar *library = HL_AFTER(*each, "VALGRIND_LIB=");
        if (name)
            argv0 = name;
        else if (!library)
            *kept++ = saved ? saved : *each;
    }
    *kept = NULL;
    return argv0;
}

const HChar **hl_foreign_exec_command(const HChar **program, const HChar **environment)
{
    if (!words || !is_foreign(*program))
        return NULL;
    const HChar *argv0 = restore_environment(environment);
    add(*program);
    add(argv0 ? argv0 : "");
    while (*++program)
        add(*program);
    add(NULL);
    return VG_(indexXA)(words, 0);
}

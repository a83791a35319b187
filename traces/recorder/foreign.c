/* A sysroot is known by having the very loader that the program names, for the program's machine.
 */
#include "traces/recorder/foreign.h"

#include <fcntl.h>
#include <gelf.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/array.h"

static const hl_foreign_machine machines[] = {
    {"aarch64", EM_AARCH64, 64, "qemu-system-arm", "libc6-arm64-cross"},
    {"arm", EM_ARM, 32, "qemu-system-arm", "libc6-armhf-cross (or -armel-)"},
    {"riscv32", EM_RISCV, 32, "qemu-system-misc", NULL},
    {"riscv64", EM_RISCV, 64, "qemu-system-misc", "libc6-riscv64-cross"},
};

/* Where toolchains keep a sysroot, from the folder of their programs. */
static const char *const layouts[] = {
    "../*-linux-*",         /* Debian */
    "../*-linux-*/libc",    /* Arm's own, Linaro */
    "../*-linux-*/sysroot", /* conda-forge, crosstool-NG, Buildroot */
    "../sysroot",           /* riscv-gnu-toolchain */
};

typedef struct elf_facts {
    const hl_foreign_machine *machine;
    char loader[PATH_MAX]; /* empty if it names none */
} elf_facts;

const hl_foreign_machine *hl_foreign_machine_named(const char *name)
{
    for (size_t i = 0; i < HL_LENGTH(machines); i++)
        if (strcmp(machines[i].name, name) == 0)
            return &machines[i];
    return NULL;
}

const hl_foreign_machine *hl_foreign_machine_numbered(unsigned elf_machine, unsigned bits)
{
    for (size_t i = 0; i < HL_LENGTH(machines); i++)
        if (machines[i].elf_machine == elf_machine && machines[i].bits == bits)
            return &machines[i];
    return NULL;
}

static void read_headers(Elf *elf, int fd, elf_facts *facts)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header) || header.e_ident[EI_DATA] != ELFDATA2LSB)
        return;
    facts->machine = hl_foreign_machine_numbered(header.e_machine,
                                                 header.e_ident[EI_CLASS] == ELFCLASS32 ? 32 : 64);
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP && segment.p_filesz < PATH_MAX &&
            pread(fd, facts->loader, segment.p_filesz, (off_t)segment.p_offset) < 0)
            return;
}

static elf_facts facts_of(const char *path)
{
    elf_facts facts = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return facts;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    read_headers(elf, fd, &facts);
    elf_end(elf);
    close(fd);
    return facts;
}

const hl_foreign_machine *hl_foreign_machine_of(const char *path)
{
    return facts_of(path).machine;
}

static bool try_folder(const elf_facts *program, const char *folder, char sysroot[PATH_MAX])
{
    char loader[2 * PATH_MAX];
    snprintf(loader, sizeof loader, "%s%s", folder, program->loader);
    return hl_foreign_machine_of(loader) == program->machine && realpath(folder, sysroot);
}

static bool try_toolchain(const elf_facts *program, const char *bin, int length,
                          char sysroot[PATH_MAX])
{
    bool found = false;
    for (size_t i = 0; !found && i < HL_LENGTH(layouts); i++) {
        char pattern[PATH_MAX];
        glob_t folders = {0};
        snprintf(pattern, sizeof pattern, "%.*s/%s", length, bin, layouts[i]);
        glob(pattern, 0, NULL, &folders);
        for (size_t j = 0; !found && j < folders.gl_pathc; j++)
            found = try_folder(program, folders.gl_pathv[j], sysroot);
        globfree(&folders);
    }
    return found;
}

/*
 * The root comes before toolchains. If the machine has the foreign libraries installed, any loader
 * would find those through /etc/ld.so.cache, and only their own loader suits them.
 */
static bool search(const elf_facts *program, char sysroot[PATH_MAX])
{
    const char *prefix = getenv("QEMU_LD_PREFIX");
    if ((prefix && try_folder(program, prefix, sysroot)) || try_folder(program, "/", sysroot))
        return true;
    for (const char *bin = getenv("PATH"); bin && *bin; bin += *bin == ':') {
        int length = (int)strcspn(bin, ":");
        if (*bin == '/' && try_toolchain(program, bin, length, sysroot))
            return true;
        bin += length;
    }
    return try_toolchain(program, "/usr/bin", (int)strlen("/usr/bin"), sysroot);
}

hl_status hl_foreign_find_sysroot(const char *program, const char *given, char sysroot[PATH_MAX],
                                  hl_error *err)
{
    elf_facts facts = facts_of(program);
    *sysroot = '\0';
    if (given && !realpath(given, sysroot))
        return hl_fail_errno(err, "--sysroot %s", given);
    if (!facts.machine || !*facts.loader)
        return HL_OK;
    if (given ? try_folder(&facts, given, sysroot) : search(&facts, sysroot))
        return HL_OK;
    if (given)
        return hl_fail(err, "--sysroot %s has no %s for %s, which %s needs", given, facts.loader,
                       facts.machine->name, program);
    const char *package = facts.machine->libc_package;
    return hl_fail(err,
                   "%s needs %s and its libraries, for %s; name the folder that has them with "
                   "--sysroot%s%s",
                   program, facts.loader, facts.machine->name, package ? ", or install " : "",
                   package ? package : "");
}

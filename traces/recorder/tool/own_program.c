/*
 * The core answers `open` and `readlink` of /proc/self/exe with the program, but not `execve`. A
 * tool cannot change a system call's arguments, so this steps in where the core makes the call.
 */
#include "traces/recorder/tool/own_program.h"

#include "traces/recorder/tool/foreign_exec.h"

enum {
    AUXV_ENTRY = 9 /* AT_ENTRY */
};

static const HChar *program; /* for a script, its interpreter */
static ULong device, inode;

void hl_own_program_find(void)
{
    const UWord *pair = VG_(client_auxv);
    while (pair[0] && pair[0] != AUXV_ENTRY)
        pair += 2;
    const NSegment *segment = VG_(am_find_nsegment)(pair[1]);
    const HChar *name = segment ? VG_(am_get_filename)(segment) : NULL;
    if (!name)
        return;
    program = VG_(strdup)("hotloop.program", name);
    device = segment->dev;
    inode = segment->ino;
}

static Bool is_file(const HChar *path, ULong its_device, ULong its_inode)
{
    struct vg_stat status;
    return !sr_isError(VG_(stat)(path, &status)) && status.dev == its_device &&
           status.ino == its_inode;
}

/* By identity, since it is also /proc/PID/exe, /proc/thread-self/exe and any link to those. */
static Bool is_this_tool(const HChar *path)
{
    struct vg_stat tool;
    return !sr_isError(VG_(stat)("/proc/self/exe", &tool)) && is_file(path, tool.dev, tool.ino);
}

/* If it has been deleted or replaced, the core's descriptor of it is kept across the exec. */
static const HChar *name_program(void)
{
    static HChar by_descriptor[32];
    if (program && is_file(program, device, inode))
        return program;
    WRAPPED(do_syscall)(__NR_fcntl, (RegWord)VG_(cl_exec_fd), VKI_F_SETFD, 0, 0, 0, 0, 0, 0);
    VG_(sprintf)(by_descriptor, "/proc/self/fd/%d", VG_(cl_exec_fd));
    return by_descriptor;
}

/* To follow an exec, the core runs Valgrind's launcher, with the path after Valgrind's options. */
SysRes WRAPPER(do_syscall)(UWord number, RegWord a, RegWord b, RegWord c, RegWord d, RegWord e,
                           RegWord f, RegWord g, RegWord h)
{
    if (number != __NR_execve)
        return WRAPPED(do_syscall)(number, a, b, c, d, e, f, g, h);
    const HChar *file = (const HChar *)a;
    Word options = VG_(sizeXA)(VG_(args_for_valgrind)) - VG_(args_for_valgrind_noexecpass);
    const HChar **path = file == VG_(name_of_launcher) ? (const HChar **)b + 1 + options : &file;
    if (is_this_tool(*path))
        *path = name_program();
    const HChar **other = path == &file ? NULL : hl_foreign_exec_command(path, (const HChar **)c);
    if (other)
        return WRAPPED(do_syscall)(number, (RegWord)*other, (RegWord)other, c, d, e, f, g, h);
    return WRAPPED(do_syscall)(number, (RegWord)file, b, c, d, e, f, g, h);
}

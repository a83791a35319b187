/*
 * Valgrind sets VALGRIND_LIB, adds itself to LD_PRELOAD, and replaces argv[0] by the program's
 * path. Whoever starts Valgrind saves the originals in the environment, which is the one way to get
 * their text onto the new program's stack; they are put back here before its first instruction.
 */
#include "traces/recorder/tool/startup.h"

#include "traces/recorder/protocol.h"

static const HChar *exec_argv0;
static const HChar *library;
static Bool was_tracing_children;

/*
 * Valgrind's library comes first; the recorder needs nothing from it. With --sync ours takes its
 * place, and has a shorter name. NULL if nothing is left.
 */
static HChar *without_valgrind_preload(HChar *variable, HChar *value)
{
    HChar *ours = VG_(strstr)(value, "/vgpreload_core-");
    HChar *colon = ours ? VG_(strchr)(ours, ':') : NULL;
    if (ours && library) {
        const HChar *rest = colon ? colon : "";
        SizeT length = VG_(strlen)(library);
        tl_assert(length <= VG_(strlen)(value) - VG_(strlen)(rest));
        VG_(memmove)(value + length, rest, VG_(strlen)(rest) + 1);
        VG_(memcpy)(value, library, length);
        return variable;
    }
    if (colon)
        VG_(memmove)(value, colon + 1, VG_(strlen)(colon));
    return ours && !colon ? NULL : variable;
}

static HChar *saved(const HChar *name)
{
    HChar *value = VG_(getenv)(name);
    return value ? value - VG_(strlen)(name) - 1 : NULL;
}

static void restore_environment(void)
{
    HChar *own_lib = saved(HL_SAVED_VALGRIND_LIB);
    HChar **from = VG_(client_envp);
    HChar **to = from;
    for (; *from; from++) {
        HChar *variable = *from;
        HChar *preload = HL_AFTER(variable, "LD_PRELOAD=");
        if (preload)
            variable = without_valgrind_preload(variable, preload);
        else if (HL_AFTER(variable, HL_SAVED_PREFIX))
            variable = NULL;
        else if (HL_AFTER(variable, "VALGRIND_LIB="))
            variable = own_lib ? HL_AFTER(own_lib, HL_SAVED_PREFIX) : NULL;
        if (variable)
            *to++ = variable;
    }
    *to++ = NULL;

    /* The auxiliary vector must follow the environment directly. */
    SizeT words = 2;
    while (VG_(client_auxv)[words - 2])
        words += 2;
    VG_(client_auxv) = VG_(memmove)(to, VG_(client_auxv), words * sizeof(UWord));
}

const HChar *const *hl_startup_restore(const HChar *preload)
{
    library = preload;
    /* Below the environment lie argc, argv and a NULL. A script has its interpreter in front. */
    UWord given = 1 + (UWord)VG_(sizeXA)(VG_(args_for_client));
    UWord argc = given;
    while ((UWord) * (VG_(client_envp) - argc - 2) != argc)
        argc++;
    HChar **argv = VG_(client_envp) - argc - 1;

    HChar *argv0 = VG_(getenv)(HL_SAVED_ARGV0);
    if (argv0 && argc == given)
        argv[0] = argv0;
    restore_environment();
    return (const HChar *const *)argv;
}

static Bool readable(Addr address, SizeT size)
{
    return VG_(am_is_valid_for_client)(address, size, VKI_PROT_READ);
}

/* Valgrind refuses to run a set-uid program, so such a one is left to run natively. */
static Bool is_privileged(Addr path)
{
    struct vg_stat status;
    return readable(path, 1) && !sr_isError(VG_(stat)((const HChar *)path, &status)) &&
           status.mode & (VKI_S_ISUID | VKI_S_ISGID);
}

/* After a change of user or of root folder, the next Valgrind would fail to start this tool. */
static Bool is_tool_in_reach(void)
{
    struct vg_stat status;
    return !sr_isError(VG_(stat)(VG_(libdir), &status));
}

void hl_startup_before_exec(Addr path, Addr argv)
{
    Addr first = readable(argv, sizeof(Addr)) ? *(Addr *)argv : 0;
    exec_argv0 = readable(first, 1) ? (const HChar *)first : NULL;
    was_tracing_children = VG_(clo_trace_children);
    if (is_privileged(path) || !is_tool_in_reach())
        VG_(clo_trace_children) = False;
}

void hl_startup_after_failed_exec(void)
{
    VG_(clo_trace_children) = was_tracing_children;
}

/* The next program gets the library afresh, if it can load it. */
static void unload_library(HChar **environment)
{
    for (HChar **each = environment; each && *each; each++) {
        HChar *value = HL_AFTER(*each, "LD_PRELOAD=");
        HChar *ours = value ? VG_(strstr)(value, library) : NULL;
        if (!ours)
            continue;
        const HChar *rest = ours + VG_(strlen)(library);
        HChar *copy = VG_(strdup)("hotloop.preload", *each); /* the exec may yet fail */
        VG_(strcpy)(copy + (ours - *each), rest + (*rest == ':'));
        *each = copy;
        for (Bool empty = ours == value && !*rest; empty && *each; each++)
            each[0] = each[1];
        return;
    }
}

/* The core calls this to set VALGRIND_LIB just before it follows an exec. */
HChar **WRAPPER(env_setenv)(HChar ***environment, const HChar *name, const HChar *value)
{
    if (VG_(strcmp)(name, "VALGRIND_LIB") == 0) {
        const HChar *own_lib = NULL;
        if (library)
            unload_library(*environment);
        for (HChar **each = *environment; each && *each && !own_lib; each++)
            own_lib = HL_AFTER(*each, "VALGRIND_LIB=");
        if (own_lib)
            WRAPPED(env_setenv)(environment, HL_SAVED_VALGRIND_LIB, own_lib);
        if (exec_argv0)
            WRAPPED(env_setenv)(environment, HL_SAVED_ARGV0, exec_argv0);
    }
    return WRAPPED(env_setenv)(environment, name, value);
}

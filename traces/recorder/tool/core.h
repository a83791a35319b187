/*
 * Valgrind's tool interface, and the few things that the recorder needs from behind it. The latter
 * are all in the core's static library; a Valgrind that dropped one would fail to link.
 */
#ifndef HL_TRACES_RECORDER_TOOL_CORE_H
#define HL_TRACES_RECORDER_TOOL_CORE_H

#include "pub_tool_basics.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_machine.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_rangemap.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"
#include "pub_tool_xarray.h"

#include "pub_tool_clientstate.h"

SysRes VG_(do_syscall)(UWord number, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord,
                       RegWord);
Int VG_(safe_fd)(Int fd); /* moves it where the program can neither see nor close it */
SysRes VG_(am_shared_mmap_file_float_valgrind)(SizeT size, UInt protection, Int fd, Off64T offset);

void VG_(discard_translations)(Addr start, ULong size, const HChar *who);

extern UWord *VG_(client_auxv);
extern Int VG_(cl_exec_fd); /* open on the program */
extern const HChar *VG_(name_of_launcher);
extern Bool VG_(clo_trace_children);
extern Int VG_(clo_sanity_level);
extern struct hl_log_sink {
    Int fd;
} VG_(log_output_sink);

/* The linker sends the core's own calls to the wrapper; build.mk lists the functions. */
#define WRAPPER(name) __wrap_vgPlain_##name
#define WRAPPED(name) __real_vgPlain_##name
#define VEX_WRAPPER(name) __wrap_##name
#define VEX_WRAPPED(name) __real_##name

ULong WRAPPER(di_notify_mmap)(Addr address, Bool allow_valgrind_files, Int fd);
SysRes WRAPPER(do_syscall)(UWord number, RegWord a, RegWord b, RegWord c, RegWord d, RegWord e,
                           RegWord f, RegWord g, RegWord h);
SysRes WRAPPED(do_syscall)(UWord number, RegWord a, RegWord b, RegWord c, RegWord d, RegWord e,
                           RegWord f, RegWord g, RegWord h);
void WRAPPER(kill_self)(Int signal);
void WRAPPED(kill_self)(Int signal);
HChar **WRAPPER(env_setenv)(HChar ***environment, const HChar *name, const HChar *value);
HChar **WRAPPED(env_setenv)(HChar ***environment, const HChar *name, const HChar *value);
void WRAPPER(machine_get_VexArchInfo)(VexArch *architecture, VexArchInfo *info);
void WRAPPED(machine_get_VexArchInfo)(VexArch *architecture, VexArchInfo *info);
typeof(sanityCheckIRSB) VEX_WRAPPER(sanityCheckIRSB), VEX_WRAPPED(sanityCheckIRSB);

/* The address that a constant of the IR holds. */
static inline Addr hl_address_of(const IRConst *constant)
{
    return constant->tag == Ico_U64 ? (Addr)constant->Ico.U64 : constant->Ico.U32;
}

/* What follows a literal prefix of the text, or NULL. */
#define HL_AFTER(text, prefix)                                                                     \
    (VG_(strncmp)(text, prefix, sizeof(prefix) - 1) == 0 ? (text) + sizeof(prefix) - 1 : NULL)

#endif

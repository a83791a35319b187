/*
 * A handler that returns from a fault resumes in mid-block, and needs every register there. That
 * slows all code down, so it waits until the program installs such a handler. VEX reads its own
 * setting only once; the one for code from files is read at each translation, and can be changed.
 */
#include "traces/recorder/tool/faults.h"

void hl_faults_prepare(void)
{
    VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtMemAccess;
    VG_(clo_px_file_backed) = VexRegUpdUnwindregsAtMemAccess;
}

static Bool sets_action(UInt number)
{
#ifdef __NR_sigaction
    if (number == __NR_sigaction || number == __NR_signal)
        return True;
#endif
    return number == __NR_rt_sigaction;
}

void hl_faults_note_syscall(UInt number, const UWord *args, SysRes result)
{
    if (!sets_action(number) || sr_isError(result) || !args[1] ||
        (args[0] != VKI_SIGSEGV && args[0] != VKI_SIGBUS) ||
        VG_(clo_px_file_backed) >= VexRegUpdAllregsAtMemAccess)
        return;
    VG_(clo_px_file_backed) = VexRegUpdAllregsAtMemAccess;
    VG_(discard_translations)(0, (Addr)-1, "hotloop");
}

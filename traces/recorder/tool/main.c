/*
 * The Valgrind tool: its options, and the life of a process from start to fork, exec or exit.
 * `hotloop record` runs it; it is of no use alone. Linked with Valgrind's core, it falls under the
 * GPL.
 */
#include "traces/recorder/marks.h"
#include "traces/recorder/tool/channel.h"
#include "traces/recorder/tool/faults.h"
#include "traces/recorder/tool/foreign_exec.h"
#include "traces/recorder/tool/instrument.h"
#include "traces/recorder/tool/machine.h"
#include "traces/recorder/tool/mappings.h"
#include "traces/recorder/tool/own_program.h"
#include "traces/recorder/tool/startup.h"
#include "traces/recorder/tool/sync.h"
#include "traces/recorder/tool/threads.h"
#include "traces/recorder/tool/translation.h"

static const HChar *collector, *library;
static XArray *command; /* copied, since programs overwrite their arguments */
static UWord exit_status;

static void describe_process(void)
{
    for (Word i = 0; i < VG_(sizeXA)(command); i++) {
        const HChar *word = *(const HChar **)VG_(indexXA)(command, i);
        hl_channel_send(HL_MSG_ARGUMENT, word, VG_(strnlen)(word, HL_MAX_TEXT), NULL, 0);
    }
    hl_begin_message begin = {.process = (uint64_t)VG_(getpid)()};
    VG_(strcpy)(begin.architecture, hl_machine_name);
    hl_channel_send(HL_MSG_BEGIN, &begin, sizeof begin, NULL, 0);
    hl_channel_publish();
}

static void before_fork(ThreadId id)
{
    hl_channel_before_fork();
}

static void in_parent(ThreadId id)
{
    hl_channel_after_fork(False);
}

static void in_child(ThreadId id)
{
    hl_channel_after_fork(True);
    hl_threads_restart(id);
    describe_process();
}

static void before_syscall(ThreadId id, UInt number, UWord *args, UInt count)
{
    if (number == __NR_exit || number == __NR_exit_group)
        exit_status = args[0] & 0xff;
    else if (number == __NR_execve)
        hl_startup_before_exec(args[0], args[1]);
    else if (number == __NR_execveat)
        hl_startup_before_exec(args[1], args[2]);

    if (number == __NR_execve || number == __NR_execveat)
        hl_channel_send_short(HL_MSG_EXEC, 0, 0, True);
}

static void after_syscall(ThreadId id, UInt number, UWord *args, UInt count, SysRes result)
{
    if (number == __NR_execve || number == __NR_execveat) {
        hl_startup_after_failed_exec();
        hl_channel_send_short(HL_MSG_EXEC, 0, 0, False);
    }
    hl_faults_note_syscall(number, args, result);
    hl_sync_note_syscall(id, number, args, result);
    hl_channel_after_fork(False); /* the core has no hook for a fork that failed */
}

static Bool take_request(ThreadId id, UWord *args, UWord *result)
{
    if (args[0] != HOTLOOP_REQUEST_START && args[0] != HOTLOOP_REQUEST_STOP)
        return hl_sync_take_request(id, args, result);
    hl_channel_send_short(HL_MSG_MARK, 0, 0, args[0] == HOTLOOP_REQUEST_START);
    *result = 0;
    return True;
}

static IRSB *translate(VgCallbackClosure *closure, IRSB *block, const VexGuestLayout *layout,
                       const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                       IRType host_word)
{
    hl_mappings_report(closure->readdr);
    hl_translation_tidy_branch(block);
    return hl_instrument(block, closure->nraddr, layout->total_sizeB);
}

/* The core runs this after a fatal signal too, and then calls kill_self. */
static void finish(Int unused)
{
    hl_channel_send_short(HL_MSG_EXIT, 0, 0, exit_status);
}

void WRAPPER(kill_self)(Int signal)
{
    hl_channel_send_short(HL_MSG_KILLED, 0, 0, (UWord)signal);
    WRAPPED(kill_self)(signal);
}

static Bool take_option(const HChar *option)
{
    const HChar *word;
    if (VG_STR_CLO(option, HL_FOLLOW_OPTION, word)) {
        hl_foreign_exec_add_word(word);
        return True;
    }
    return VG_STR_CLO(option, HL_SOCKET_OPTION, collector) ||
           VG_STR_CLO(option, HL_SYNC_OPTION, library);
}

static void print_usage(void)
{
    VG_(printf)("    " HL_SOCKET_OPTION "=NAME  the socket of 'hotloop record'\n");
    VG_(printf)("    " HL_SYNC_OPTION "=FILE  the library to preload\n");
    VG_(printf)("    " HL_FOLLOW_OPTION "=WORD  of the command that runs foreign programs\n");
}

static void start(void)
{
    if (!collector) {
        VG_(fmsg)("this tool is run by 'hotloop record'\n");
        VG_(exit)(1);
    }
    hl_translation_configure();

    if (sizeof(HWord) < sizeof(uint64_t))
        library = NULL; /* it is 64-bit code */
    if (library)
        hl_sync_start(library);

    command = VG_(newXA)(VG_(malloc), "hotloop.command", VG_(free), sizeof(HChar *));
    for (const HChar *const *word = hl_startup_restore(library); *word; word++) {
        HChar *copy = VG_(strdup)("hotloop.word", *word);
        VG_(addToXA)(command, &copy);
    }
    hl_own_program_find();
    hl_channel_open(collector);
    describe_process();
    hl_mappings_track();
    hl_threads_track(hl_sync_note_thread);
    VG_(atfork)(before_fork, in_parent, in_child);
}

static void describe_tool(void)
{
    VG_(details_name)(HL_TOOL_NAME);
    VG_(details_version)(HL_VERSION);
    VG_(details_description)("a branch recorder");
    VG_(details_copyright_author)("Copyright the hotloop authors");
    VG_(details_bug_reports_to)("the hotloop project");
    VG_(basic_tool_funcs)(start, translate, finish);
    VG_(needs_command_line_options)(take_option, print_usage, print_usage);
    VG_(needs_syscall_wrapper)(before_syscall, after_syscall);
    VG_(needs_client_requests)(take_request);
    hl_faults_prepare();
}

VG_DETERMINE_INTERFACE_VERSION(describe_tool)

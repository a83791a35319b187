/*
 * The recorder's judge: single-steps a static program on the real processor, and prints its
 * branches in the text form, then "# instructions N". It shares no code with the recorder, and
 * knows instructions only by what objdump calls them.
 *
 * Usage: objdump -d --insn-width=16 PROGRAM | stepper PROGRAM
 */
#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_INSTRUCTIONS = 1 << 16,
    MAX_STEPS = 5000000
};

typedef struct instruction {
    uint64_t address, end;
    char mnemonic[16];
    bool indirect, repeats;
} instruction;

static instruction listing[MAX_INSTRUCTIONS];
static size_t listed;

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_prefix(const char *word)
{
    static const char *const prefixes[] = {"rep",  "lock", "notrack", "bnd",
                                           "addr", "data", "cs",      "ds"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (starts(word, prefixes[i]))
            return true;
    return false;
}

/* "  401000:\t48 89 e5   \tmov    %rsp,%rbp" */
static void read_listing(void)
{
    char line[1024];
    while (fgets(line, sizeof line, stdin) && listed < MAX_INSTRUCTIONS) {
        char *rest = line;
        char *address = strsep(&rest, "\t");
        char *bytes = strsep(&rest, "\t");
        if (!rest)
            continue;
        instruction *in = &listing[listed++];
        in->end = in->address = strtoull(address, NULL, 16);
        while (strtok_r(bytes, " ", &bytes))
            in->end++;
        in->indirect = strchr(rest, '*');
        in->repeats = starts(rest, "rep");
        const char *word;
        while ((word = strtok_r(rest, " \n", &rest)) && is_prefix(word))
            continue;
        snprintf(in->mnemonic, sizeof in->mnemonic, "%s", word ? word : "");
    }
}

static int compare_address(const void *key, const void *item)
{
    uint64_t address = ((const instruction *)item)->address;
    return (*(const uint64_t *)key > address) - (*(const uint64_t *)key < address);
}

static bool is_sigreturn(const instruction *in, uint64_t number)
{
    return (starts(in->mnemonic, "syscall") && number == 15) ||
           (strcmp(in->mnemonic, "int") == 0 && (number == 119 || number == 173));
}

/* NULL if it is no branch. */
static const char *kind_of(const instruction *in, uint64_t rax, uint64_t next)
{
    if (starts(in->mnemonic, "jmp"))
        return in->indirect ? "ijump" : "jump";
    if (starts(in->mnemonic, "j") || starts(in->mnemonic, "loop"))
        return next == in->end ? "not-taken" : "taken";
    if (starts(in->mnemonic, "call"))
        return in->indirect ? "icall" : next == in->end ? "jump" : "call";
    if (starts(in->mnemonic, "ret"))
        return "ret";
    return is_sigreturn(in, rax) ? "trap-ret" : NULL;
}

static struct user_regs_struct registers_of(pid_t child)
{
    struct user_regs_struct registers;
    if (ptrace(PTRACE_GETREGS, child, 0, &registers) != 0)
        err(1, "ptrace");
    return registers;
}

/* The signal that stopped it, or 0 if it has exited. */
static int step(pid_t child, long signal)
{
    int status;
    if (ptrace(PTRACE_SINGLESTEP, child, 0, signal) != 0 || waitpid(child, &status, 0) != child)
        err(1, "ptrace");
    if (WIFSIGNALED(status))
        errx(1, "the program was killed by signal %d", WTERMSIG(status));
    return WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
}

static void print_line(uint64_t pc, const char *kind, uint64_t next, unsigned *insns)
{
    printf("1 0x%" PRIx64 " %s 0x%" PRIx64 " %u\n", pc, kind, next, *insns);
    *insns = 0;
}

static uint64_t follow(pid_t child)
{
    unsigned insns = 0;
    uint64_t total = 0;
    for (int steps = 0; steps < MAX_STEPS; steps++) {
        struct user_regs_struct before = registers_of(child);
        uint64_t pc = before.rip;
        int signal = step(child, 0);
        if (!signal)
            return total + 1;
        if (signal != SIGTRAP) { /* nothing retired; one more step enters the handler */
            step(child, signal);
            print_line(pc, "trap", registers_of(child).rip, &insns);
            continue;
        }
        const instruction *in = bsearch(&pc, listing, listed, sizeof *listing, compare_address);
        if (!in)
            errx(1, "objdump lists nothing at 0x%" PRIx64, pc);
        uint64_t next = registers_of(child).rip;
        const char *kind = kind_of(in, before.rax, next);
        if (in->repeats && !kind && next == pc)
            continue;
        insns++;
        total++;
        if (kind)
            print_line(pc, kind, next, &insns);
    }
    errx(1, "the program does not end");
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(2, "no program");
    read_listing();
    pid_t child = fork();
    if (child == 0) {
        ptrace(PTRACE_TRACEME, 0, 0, 0);
        execv(argv[1], argv + 1);
        err(127, "%s", argv[1]);
    }
    if (child < 0 || waitpid(child, NULL, 0) != child ||
        ptrace(PTRACE_SETOPTIONS, child, 0, PTRACE_O_EXITKILL) != 0)
        err(1, "cannot start the program");
    puts("# thread pc kind next insns");
    printf("# instructions %" PRIu64 "\n", follow(child));
    return 0;
}

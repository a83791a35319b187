/*
 * Replays a run of QEMU (-singlestep -d exec,nochain,int) on a block's trace port, and prints what
 * the driver then dumps. Usage: replay BLOCK ELF [FIRST LAST] < LOG
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/rtl/block/bench.h"
#include "traces/import/elf_code.h"

typedef struct replay {
    bench b;
    hl_elf_code code;
    bench_step step;         /* awaits the next address */
    bool is_begun, is_bound; /* there is such a step; it knows where it leads */
} replay;

static uint64_t hex_after(const char *line, const char *mark)
{
    return strtoull(strstr(line, mark) + strlen(mark), NULL, 16);
}

static void come_to(replay *r, uint64_t pc)
{
    if (!r->is_bound)
        r->step.next = pc;
    if (r->is_begun) {
        bench_retire(&r->b, &r->step);
        bench_run(&r->b, r->step.interrupted);
    }
    r->step = (bench_step){0};
    r->is_begun = hl_elf_code_fetch(&r->code, pc, &r->step.insn);
    r->is_bound = false;
}

/* QEMU logs an instruction before it runs, and may then take it back. */
static void play(replay *r)
{
    char line[512];
    uint64_t logged = 0;
    while (fgets(line, sizeof line, stdin)) {
        bool is_trap = strstr(line, "do_interrupt"), is_next = strncmp(line, "Trace", 5) == 0;
        if (logged && (is_trap || is_next))
            come_to(r, logged);
        logged = is_next ? hex_after(line, "/") : 0;
        if (is_trap && strstr(line, "async:0")) {
            r->step.traps = true;
        } else if (is_trap) {
            r->step.next = hex_after(line, "epc:");
            r->step.interrupted = r->is_bound = true;
        }
    }
}

static void print(void *file, const char *line)
{
    fputs(line, file);
}

int main(int argc, char **argv)
{
    static replay r;
    hl_error err = {"usage: replay BLOCK ELF [FIRST LAST] < LOG"};
    if (argc < 3 || hl_elf_code_add(&r.code, argv[2], &err) != HL_OK) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    bench_open(&r.b, strtoul(argv[1], NULL, 0), 1);
    if (argc > 4)
        hl_block_set_range(&r.b.driver, strtoull(argv[3], NULL, 0), strtoull(argv[4], NULL, 0));
    hl_block_start(&r.b.driver);
    play(&r);
    hl_block_dump(&r.b.driver, print, stdout);
    return 0;
}

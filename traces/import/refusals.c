/* Each reason says what the file is, and then what to do. */
#include "traces/import/refusals.h"

#include <string.h>

#include "common/array.h"

typedef struct refusal {
    const char *text, *reason;
} refusal;

#define WITHOUT_EXEC "a QEMU log that does not say what ran; run QEMU with -d exec,nochain,int"
#define CUT_OUT "; cut out the retired addresses, one to a line, and import those with --elf"

static const refusal signatures[] = {
    {"\177ELF", "a program, not a trace; import a log of its run, with --elf"},
    {"\x89HLT", "already a hotloop trace; every command reads it as it is"},
    {"PERFILE2", "perf's data, which import cannot read; 'hotloop record' sees every branch"},
    {"\x04\x22\x4d\x18", "compressed with LZ4, which import cannot read; pipe it through lz4 -dc"},
};

/* The first that is found holds. */
static const refusal phrases[] = {
    {"sNaPpY", "compressed with Snappy, which import cannot read; unpack it first"},
    {"ustar", "a tar archive; unpack it, and import the trace in it"},
    {"Linking TBs", WITHOUT_EXEC},
    {"----------------\nIN:", WITHOUT_EXEC},
    {"riscv_cpu_do_interrupt", WITHOUT_EXEC},
    {"$timescale", "a waveform, not a log of instructions"},
    {"# callgrind format", "Callgrind's profile, which has counts but not the order of branches"},
    {"<record details>", "the text of DynamoRIO's view tool; import the trace's own folder"},
    {"] pc=[", "a commit log of Rocket or Sodor, which import cannot read" CUT_OUT},
    {" clk IT (",
     "a Tarmac trace, which import cannot read; 'hotloop record' runs Arm code itself"},
};

const char *hl_refusal_by_signature(const uint8_t *start, size_t size)
{
    for (size_t i = 0; i < HL_LENGTH(signatures); i++) {
        size_t length = strlen(signatures[i].text);
        if (size >= length && memcmp(start, signatures[i].text, length) == 0)
            return signatures[i].reason;
    }
    return NULL;
}

const char *hl_refusal_by_contents(const uint8_t *start, size_t size)
{
    for (size_t i = 0; i < HL_LENGTH(phrases); i++)
        if (memmem(start, size, phrases[i].text, strlen(phrases[i].text)))
            return phrases[i].reason;
    return NULL;
}

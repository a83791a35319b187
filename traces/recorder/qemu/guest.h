/* Reads the code, registers and memory of the program that QEMU runs, in any version of QEMU. */
#ifndef HL_TRACES_RECORDER_QEMU_GUEST_H
#define HL_TRACES_RECORDER_QEMU_GUEST_H

#include "traces/recorder/qemu/interface.h"
#include "traces/recorder/qemu/machines.h"

extern const hl_guest_machine *hl_guest;

/* Call once, first. False if this QEMU has no way to show registers. */
bool hl_guest_open(const hl_guest_machine *machine, const qemu_info *info);

/* An instruction's first bytes, as a little-endian word. Only while it is being translated. */
uint32_t hl_guest_fetch(const qemu_insn *insn);

/* Of the calling thread's processor. Only at the start of a block, or while one is translated. */
uint64_t hl_guest_read_register(hl_guest_register which);

/* Under qemu-user: learns from an instruction where the guest's memory lies in QEMU's. */
void hl_guest_locate(const qemu_insn *insn);

/* Under qemu-user: what to add to an address of the guest's to get QEMU's. */
uint64_t hl_guest_base(void);

/* False if the guest has no such memory. */
bool hl_guest_read(uint64_t address, void *bytes, size_t size);

/* The same for a word of the machine's width. */
bool hl_guest_read_word(uint64_t address, uint64_t *word);

/* The same for a string, which the caller frees. NULL also if it is longer than Linux allows. */
char *hl_guest_read_string(uint64_t address);

/* Cuts a value to the machine's width. */
static inline uint64_t hl_guest_word(uint64_t value)
{
    return hl_guest->word == 4 ? (uint32_t)value : value;
}

/* Where a pointer to code leads: on Arm, its low bit only says that the code is Thumb. */
static inline uint64_t hl_guest_code_address(uint64_t pointer)
{
    return pointer & ~(uint64_t)1;
}

/* Ends the process with a message if `memory` is NULL, as QEMU does when it runs out itself. */
void *hl_guest_allocated(void *memory);

#endif

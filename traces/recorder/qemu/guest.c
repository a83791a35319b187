/*
 * Version 1 of the interface shows no registers, and those before 4 no memory. Distributions'
 * builds of those QEMUs export the functions behind the GDB stub, for QEMU's own loadable modules,
 * so we call these. The releases concerned are closed, and cannot change under us.
 */
#include "traces/recorder/qemu/guest.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "traces/recorder/protocol.h"

enum {
    PAGE = 4096,
    ARM_REGISTERS = 15,       /* r0 to lr, with which QEMU's state of an Arm core begins */
    MAX_STATE_OFFSET = 65536, /* of that state in QEMU's object for the processor */
    ARM_SP = 13,
};

const hl_guest_machine *hl_guest;
static int version;
static bool is_system;
static uint64_t base;
static int (*stub_read_register)(void *cpu, glib_array *bytes, int number);

static _Noreturn void give_up(const char *why)
{
    fprintf(stderr, "hotloop: QEMU's plug-in %s\n", why);
    _exit(HL_OWN_FAILURE);
}

bool hl_guest_open(const hl_guest_machine *machine, const qemu_info *info)
{
    hl_guest = machine;
    version = info->version;
    is_system = info->is_system;
    stub_read_register = dlsym(RTLD_DEFAULT, machine->register_reader);
    return qemu_plugin_read_register || stub_read_register;
}

uint32_t hl_guest_fetch(const qemu_insn *insn)
{
    uint32_t bits = 0;
    size_t size = qemu_plugin_insn_size(insn);
    if (size > sizeof bits)
        size = sizeof bits;
    const void *bytes = size ? qemu_plugin_insn_data(insn, &bits, size) : NULL;
    if (bytes && version < 3)
        memcpy(&bits, bytes, size);
    return bits;
}

static void *current_cpu(void)
{
    void **variable = dlsym(RTLD_DEFAULT, "current_cpu"); /* this thread's copy */
    return variable ? *variable : NULL;
}

static uint64_t value_of(glib_array *bytes)
{
    uint64_t value = 0;
    if (bytes->length)
        memcpy(&value, bytes->data, bytes->length < sizeof value ? bytes->length : sizeof value);
    g_byte_array_unref(bytes);
    return value;
}

static uint64_t read_from_stub(int number)
{
    glib_array *bytes = g_byte_array_new();
    stub_read_register(current_cpu(), bytes, number);
    return value_of(bytes);
}

/*
 * Where a Cortex-M's state has the stack pointer that is not in use, or -1. QEMU's code for leaving
 * handler mode swaps the two pointers. So we run it on a dummy state, and see where ours went.
 */
static ptrdiff_t find_other_sp(void)
{
    const uint32_t spsel = 2, sought = 0x5eeded; /* CONTROL's bit; 2 is an exception's number too */
    void (*set_exception)(void *state, uint32_t number) =
        dlsym(RTLD_DEFAULT, "write_v7m_exception");
    uint32_t *dummy = hl_guest_allocated(malloc(MAX_STATE_OFFSET));
    for (size_t i = 0; i < MAX_STATE_OFFSET / sizeof *dummy; i++)
        dummy[i] = i == ARM_SP ? sought : spsel;
    if (set_exception)
        set_exception(dummy, 0);
    const char *found = memmem(dummy, MAX_STATE_OFFSET, &sought, sizeof sought);
    ptrdiff_t offset = found && dummy[ARM_SP] != sought ? found - (const char *)dummy : -1;
    free(dummy);
    return offset;
}

/* The old stub lacks PSP. In a handler it is the other pointer, whose place is the same in all
 * cores. */
static uint64_t read_psp_from_state(void)
{
    static _Thread_local ptrdiff_t offset; /* in QEMU's object for the processor */
    const char *cpu = current_cpu();
    if (!offset) {
        uint32_t registers[ARM_REGISTERS];
        for (int i = 0; i < ARM_REGISTERS; i++)
            registers[i] = (uint32_t)read_from_stub(i);
        const char *state = memmem(cpu, MAX_STATE_OFFSET, registers, sizeof registers);
        ptrdiff_t other_sp = find_other_sp();
        if (!state || other_sp < 0)
            give_up("cannot read the process stack pointer; use Debian's QEMU, or 9.0 or later");
        offset = state - cpu + other_sp;
    }
    uint32_t value;
    memcpy(&value, cpu + offset, sizeof value);
    return value;
}

static const qemu_register *find_register(const char *name)
{
    static _Thread_local glib_array *list;
    if (!list)
        list = qemu_plugin_get_registers();
    size_t size = g_array_get_element_size(list);
    for (size_t i = 0; i < list->length; i++) {
        const qemu_register *each = (const qemu_register *)(list->data + i * size);
        if (strcmp(each->name, name) == 0)
            return each;
    }
    return NULL;
}

uint64_t hl_guest_read_register(hl_guest_register which)
{
    if (!qemu_plugin_read_register)
        return which == HL_GUEST_PSP ? read_psp_from_state()
                                     : read_from_stub(hl_guest->register_numbers[which]);
    const qemu_register *found = find_register(hl_guest->register_names[which]);
    if (!found && which == HL_GUEST_PSR)
        found = find_register("xpsr");
    glib_array *bytes = g_byte_array_new();
    if (found)
        qemu_plugin_read_register(found->handle, bytes);
    return value_of(bytes);
}

void hl_guest_locate(const qemu_insn *insn)
{
    const void *host = qemu_plugin_insn_haddr(insn);
    if (host)
        __atomic_store_n(&base, (uintptr_t)host - qemu_plugin_insn_vaddr(insn), __ATOMIC_RELAXED);
}

uint64_t hl_guest_base(void)
{
    return __atomic_load_n(&base, __ATOMIC_RELAXED);
}

static bool read_system_memory(uint64_t address, void *bytes, size_t size)
{
    if (!qemu_plugin_read_memory_vaddr) {
        int (*access)(void *cpu, uint64_t address, void *bytes, size_t size, bool write) =
            dlsym(RTLD_DEFAULT, "cpu_memory_rw_debug");
        return access && access(current_cpu(), address, bytes, size, false) == 0;
    }
    glib_array *copy = g_byte_array_new();
    bool read = qemu_plugin_read_memory_vaddr(address, copy, size);
    if (read)
        memcpy(bytes, copy->data, size);
    g_byte_array_unref(copy);
    return read;
}

/* The kernel does the copying, so that a bad pointer of the program's cannot crash QEMU. */
bool hl_guest_read(uint64_t address, void *bytes, size_t size)
{
    if (is_system)
        return read_system_memory(address, bytes, size);
    struct iovec to = {bytes, size};
    struct iovec from = {(void *)(hl_guest_word(address) + hl_guest_base()), size}; // NOLINT
    return process_vm_readv(gettid(), &to, 1, &from, 1, 0) == (ssize_t)size;
}

bool hl_guest_read_word(uint64_t address, uint64_t *word)
{
    *word = 0;
    return hl_guest_read(address, word, hl_guest->word);
}

char *hl_guest_read_string(uint64_t address)
{
    char *text = NULL;
    for (size_t length = 0; length < HL_MAX_TEXT;) {
        size_t size = PAGE - (address + length) % PAGE;
        text = hl_guest_allocated(realloc(text, length + size));
        if (!hl_guest_read(address + length, text + length, size))
            break;
        if (memchr(text + length, '\0', size))
            return text;
        length += size;
    }
    free(text);
    return NULL;
}

void *hl_guest_allocated(void *memory)
{
    if (!memory)
        give_up("is out of memory");
    return memory;
}

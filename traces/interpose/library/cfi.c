/*
 * Each function has a frame description entry (FDE): a small program that says, address by address,
 * where its frame is. This finds the FDE, runs the common entry (CIE) that it refers to, and then
 * runs the FDE as far as the address:
 *
 *                      def_cfa rsp, 8 (in the CIE)       CFA = rsp + 8
 *     push %rbp        def_cfa_offset 16; offset rbp     CFA = rsp + 16, rbp is at CFA - 16
 *     mov %rsp, %rbp   def_cfa_register rbp              CFA = rbp + 16
 *
 * It knows the part of DWARF that compilers emit for x86-64 and AArch64, and follows only the CFA,
 * the frame pointer and the return address. Anything else ends the stack early. The tables are
 * trusted, as when an exception is thrown.
 */
#include "traces/interpose/library/cfi.h"

#include <dwarf.h>
#include <stdbool.h>
#include <string.h>

#include "traces/interpose/library/machine.h"

enum {
    MAX_REMEMBERED = 8,
    OFFSETS = DW_EH_PE_pcrel | DW_EH_PE_sdata4,
};

typedef struct machine {
    const uint8_t *at;
    uintptr_t location;
    uint64_t code_unit, data_unit; /* bytes; the stack grows down by the latter */
    hl_frame_rule rule, initial, remembered[MAX_REMEMBERED];
    unsigned depth;
    bool unsupported;
} machine;

static uint64_t take_fixed(machine *m, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, m->at, size);
    m->at += size;
    return value;
}

static uint64_t take_leb(machine *m, bool is_signed)
{
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = *m->at++;
        value |= shift < 64 ? (uint64_t)(byte & 0x7f) << shift : 0;
        shift += 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}

static uint64_t take_number(machine *m)
{
    return take_leb(m, false);
}

static intptr_t offset_at(const uint8_t *at)
{
    int32_t offset;
    memcpy(&offset, at, sizeof offset);
    return offset;
}

static void base_cfa_on(machine *m, uint64_t reg)
{
    m->rule.cfa = reg == HL_STACK_POINTER   ? HL_CFA_FROM_SP
                  : reg == HL_FRAME_POINTER ? HL_CFA_FROM_FP
                                            : HL_CFA_UNKNOWN;
}

static void save_register(machine *m, uint64_t reg, uint64_t units_below)
{
    if (reg == HL_FRAME_POINTER)
        m->rule.fp_below = units_below * m->data_unit;
    if (reg == HL_RETURN_ADDRESS)
        m->rule.return_below = units_below * m->data_unit;
}

static void restore_register(machine *m, uint64_t reg)
{
    if (reg == HL_FRAME_POINTER)
        m->rule.fp_below = m->initial.fp_below;
    if (reg == HL_RETURN_ADDRESS)
        m->rule.return_below = m->initial.return_below;
}

/* GCC uses one expression, in functions that realign the stack. */
static void define_cfa_by_expression(machine *m)
{
    uint64_t size = take_number(m);
    const uint8_t *end = m->at + size;
    m->rule.cfa = HL_CFA_UNKNOWN;
    if (size >= 3 && *m->at++ == DW_OP_breg0 + HL_FRAME_POINTER) {
        m->rule.offset = -take_leb(m, true);
        if (m->at + 1 == end && *m->at == DW_OP_deref)
            m->rule.cfa = HL_CFA_SAVED;
    }
    m->at = end;
}

static void step_extended(machine *m, uint8_t op)
{
    uint64_t number;
    switch (op) {
    case DW_CFA_nop:
    case DW_CFA_AARCH64_negate_ra_state: /* every return address is stripped of its signature */
        break;
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
        m->location += m->code_unit * take_fixed(m, (size_t)1 << (op - DW_CFA_advance_loc1));
        break;
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        number = take_number(m);
        save_register(m, number, take_leb(m, op == DW_CFA_offset_extended_sf));
        break;
    case DW_CFA_restore_extended:
    case DW_CFA_same_value:
        restore_register(m, take_number(m));
        break;
    case DW_CFA_remember_state:
        m->unsupported |= m->depth == MAX_REMEMBERED;
        m->remembered[m->depth++ % MAX_REMEMBERED] = m->rule;
        break;
    case DW_CFA_restore_state:
        m->unsupported |= !m->depth;
        m->rule = m->remembered[--m->depth % MAX_REMEMBERED];
        break;
    case DW_CFA_def_cfa:
        base_cfa_on(m, take_number(m));
        m->rule.offset = take_number(m);
        break;
    case DW_CFA_def_cfa_register:
        base_cfa_on(m, take_number(m));
        break;
    case DW_CFA_def_cfa_offset:
        m->rule.offset = take_number(m);
        break;
    case DW_CFA_def_cfa_expression:
        define_cfa_by_expression(m);
        break;
    case DW_CFA_expression:
        m->unsupported |= take_number(m) == HL_RETURN_ADDRESS;
        number = take_number(m);
        m->at += number;
        break;
    case DW_CFA_GNU_args_size:
        take_number(m);
        break;
    default:
        m->unsupported = true;
    }
}

static void run(machine *m, const uint8_t *end, uintptr_t address)
{
    while (m->at < end && m->location <= address && !m->unsupported) {
        uint8_t op = *m->at++;
        uint8_t operand = op & 0x3f;
        if (op - operand == DW_CFA_advance_loc)
            m->location += m->code_unit * operand;
        else if (op - operand == DW_CFA_offset)
            save_register(m, operand, take_number(m));
        else if (op - operand == DW_CFA_restore)
            restore_register(m, operand);
        else
            step_extended(m, op);
    }
}

/* Runs a CIE. Its augmentation must end in R, whose datum is then the last byte. */
static void run_cie(machine *m, const uint8_t *entry)
{
    const char *augmentation = (const char *)entry + 9;
    size_t letters = strlen(augmentation);
    m->at = entry + 10 + letters;
    m->code_unit = take_number(m);
    m->data_unit = -take_leb(m, true);
    m->unsupported = !letters || augmentation[0] != 'z' || augmentation[letters - 1] != 'R' ||
                     take_number(m) != HL_RETURN_ADDRESS;
    if (m->unsupported)
        return;
    uint64_t size = take_number(m);
    m->at += size;
    m->unsupported = m->at[-1] != OFFSETS;
    run(m, entry + 4 + offset_at(entry), UINTPTR_MAX);
    m->initial = m->rule;
}

/* The last FDE that starts at or below the address, by the header's sorted table; or NULL. */
static const uint8_t *find_fde(const uint8_t *header, uintptr_t address)
{
    const uint8_t usual[] = {1, OFFSETS, DW_EH_PE_udata4, DW_EH_PE_datarel | DW_EH_PE_sdata4};
    if (!header || memcmp(header, usual, sizeof usual) != 0)
        return NULL;
    const uint8_t *table = header + 12;
    size_t low = 0;
    for (size_t high = (uint32_t)offset_at(header + 8); low < high;) {
        size_t middle = (low + high) / 2;
        if ((uintptr_t)(header + offset_at(table + 8 * middle)) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? header + offset_at(table + 8 * low - 4) : NULL;
}

hl_frame_rule hl_cfi_rule(const uint8_t *header, uintptr_t address)
{
    const hl_frame_rule unknown = {.cfa = HL_CFA_UNKNOWN};
    const uint8_t *entry = find_fde(header, address);
    if (!entry || offset_at(entry) < 0)
        return unknown;
    machine m = {0};
    run_cie(&m, entry + 4 - offset_at(entry + 4));
    m.location = (uintptr_t)(entry + 8 + offset_at(entry + 8));
    if (m.unsupported || address - m.location >= (uintptr_t)offset_at(entry + 12))
        return unknown;
    m.at = entry + 16;
    uint64_t augmentation_size = take_number(&m);
    m.at += augmentation_size;
    run(&m, entry + 4 + offset_at(entry), address);
    return m.unsupported ? unknown : m.rule;
}

/* The list of gates. */
#include "models/baseline/gate.h"

#include "common/array.h"

extern const hl_gate hl_count_min_gate, hl_next_tail_gate;

static const hl_gate no_gate = {.name = "none"};

static const hl_gate *const gates[] = {&no_gate, &hl_count_min_gate, &hl_next_tail_gate};

const hl_gate *hl_gate_at(uint32_t number)
{
    return number < HL_LENGTH(gates) ? gates[number] : NULL;
}

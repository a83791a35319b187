// Runs system.sv with every call of the driver of release 0.1.0, and prints each block's dump.
// Never change a call here: it stands for the firmware that users already have.
#include <cstdio>
#include <cstdlib>

#include "Vsystem.h"
#include "hl_block.h"

#define CHECK(claim) ((claim) ? (void)0 : (std::puts("FAIL: " #claim), std::exit(1)))

namespace
{

Vsystem *top;

void tick()
{
    top->clk = 1;
    top->eval();
    top->clk = 0;
    top->eval();
}

// `context` points to the block's number.
uint32_t transfer(void *context, uint32_t offset, bool writes, uint32_t value)
{
    unsigned which = *static_cast<unsigned *>(context);
    top->cyc = top->stb = 1;
    top->we = writes;
    top->adr = which << 8 | offset;
    top->sel = 15;
    top->wdata = value;
    for (top->eval(); !top->ack; tick())
        CHECK(!top->err);
    uint32_t data = top->rdata >> 32 * which;
    tick();
    top->cyc = top->stb = 0;
    tick();
    return data;
}

// A loop of one branch at `head`, whose path counts from the second turn.
void work(uint32_t head, unsigned turns)
{
    top->rvfi_insn = 0x00000063; // beq zero, zero, .
    top->rvfi_pc_rdata = top->rvfi_pc_wdata = head;
    for (unsigned i = 0; i <= turns + 16; i++) {
        top->rvfi_valid = i <= turns;
        tick();
    }
}

uint64_t total_count(hl_block *block)
{
    uint64_t total = 0;
    hl_block_entry entry;
    for (uint32_t set = 0; hl_block_read_entry(block, set, 0, &entry); set++)
        for (uint32_t way = 0; hl_block_read_entry(block, set, way, &entry); way++)
            if (entry.count && entry.head == 0x100 && entry.signature == 3 && !entry.folded)
                total += entry.count << entry.scale;
    return total;
}

void firmware(unsigned which)
{
    const hl_block_bus bus = {
        [](void *context, uint32_t offset) { return transfer(context, offset, false, 0); },
        [](void *context, uint32_t offset, uint32_t data) {
            transfer(context, offset, true, data);
        },
        &which};
    hl_block block;
    uint32_t no_block[64] = {};
    CHECK(!hl_block_open(&block, reinterpret_cast<uintptr_t>(no_block)));
    CHECK(hl_block_open_bus(&block, &bus));
    hl_block_clear(&block);
    hl_block_set_threshold(&block, 6, HL_BLOCK_CONTROL_INTERRUPT);
    hl_block_start(&block);
    work(0x100, 100);
    CHECK(hl_block_is_hot(&block) && top->hot == 1U << which);
    hl_block_acknowledge(&block);
    CHECK(!hl_block_is_hot(&block) && !top->hot);

    hl_block_freeze(&block);
    work(0x100, 10);
    hl_block_thaw(&block);
    hl_block_set_range(&block, 0x200, 0x2ff);
    work(0x100, 10);
    hl_block_unset_range(&block);
    hl_block_stop(&block);
    work(0x100, 10);

    CHECK(total_count(&block) == 100);
    CHECK(hl_block_read(&block, HL_BLOCK_PATHS) == 100 && !hl_block_read(&block, HL_BLOCK_DROPS));
    hl_block_dump(
        &block, [](void *, const char *line) { std::fputs(line, stdout); }, nullptr);
}

} // namespace

int main()
{
    Verilated::randReset(2); // so a port that is left open carries noise
    Vsystem system;
    top = &system;
    top->clk = top->resetn = top->cyc = top->stb = 0;
    top->rvfi_valid = top->rvfi_trap = top->rvfi_intr = 0;
    top->eval();
    for (int i = 0; i < 3; i++)
        tick();
    top->resetn = 1;
    firmware(0);
    firmware(1);
}

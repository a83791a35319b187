/*
 * Drives the Verilated detector through its ports, and through nothing else. It is compiled when a
 * configuration is first asked for, not by make.
 */
#include "harness.h"

#include <algorithm>
#include <cstring>
#include <exception>
#include <memory>
#include <vector>

#include "Vhl_detector.h"
#include "verilated_save.h"

namespace
{

constexpr int reset_cycles = 3;

// Verilator saves and restores a model through streams. These two keep the bytes in memory.
struct Snapshot final : VerilatedSerialize {
    std::vector<uint8_t> bytes;

    void flush() override
    {
        bytes.insert(bytes.end(), m_bufp, m_cp);
        m_cp = m_bufp;
    }
};

struct Rewind final : VerilatedDeserialize {
    const std::vector<uint8_t> &bytes;
    size_t given = 0;

    explicit Rewind(const Snapshot &snapshot) : bytes(snapshot.bytes)
    {
        m_endp = m_bufp;
    }

    // The base class asks for more whenever little is left, so the end is padded.
    void fill() override
    {
        size_t kept = m_endp - m_cp, more = std::min(bufferSize() - kept, bytes.size() - given);
        std::memmove(m_bufp, m_cp, kept);
        std::memcpy(m_bufp + kept, bytes.data() + given, more);
        given += more;
        m_cp = m_bufp;
        m_endp = m_bufp + bufferSize();
    }
};

// Registers and RAMs start as noise, and so does every X, so that none can matter unnoticed.
struct NoisyContext final : VerilatedContext {
    NoisyContext()
    {
        threads(1);
        randReset(2);
        randSeed(1);
    }
};

} // namespace

struct hl_harness {
    NoisyContext context;
    Vhl_detector rtl{&context};
    uint32_t sets = 0, ways = 0;
    uint64_t patience = 0;
    uint64_t cycles = 0, dropped = 0;

    void tick()
    {
        dropped += rtl.dropped_o;
        rtl.clk_i = 0;
        rtl.eval();
        rtl.clk_i = 1;
        rtl.eval();
        cycles++;
    }

    // Ticks with no branch until the RTL is idle, or until `last` has passed.
    bool settle(uint64_t last = UINT64_MAX)
    {
        rtl.branch_valid_i = rtl.flush_i = 0;
        for (uint64_t waited = 0; cycles < last && !rtl.idle_o; waited++) {
            if (waited > patience)
                return false;
            tick();
        }
        return true;
    }

    bool reset()
    {
        rtl.rst_ni = rtl.clear_i = rtl.branch_valid_i = rtl.flush_i = rtl.read_valid_i = 0;
        for (int i = 0; i < reset_cycles; i++)
            tick();
        rtl.rst_ni = 1;
        bool cleared = settle();
        cycles = dropped = 0;
        return cleared;
    }

    bool present(const hl_harness_branch &branch)
    {
        if (!settle(branch.cycle - 1))
            return false;
        cycles = branch.cycle - 1; // idle cycles change nothing, so they are only counted
        rtl.flush_i = branch.flush;
        rtl.branch_valid_i = 1;
        rtl.branch_kind_i = branch.kind;
        rtl.branch_pc_i = branch.pc;
        rtl.branch_next_i = branch.next;
        rtl.branch_insns_i = branch.insns;
        tick();
        return true;
    }

    // Asks for an entry in every cycle; the answers come back in order.
    bool read_table(hl_harness_entry *entries)
    {
        uint32_t count = sets * ways, asked = 0, answered = 0;
        for (uint64_t deadline = cycles + count + patience; answered < count;) {
            if (cycles > deadline)
                return false;
            rtl.read_valid_i = asked < count;
            rtl.read_set_i = asked / ways % sets;
            rtl.read_way_i = asked % ways;
            asked += rtl.read_valid_i && rtl.read_ready_o;
            tick();
            if (rtl.entry_valid_o)
                entries[answered++] = {rtl.entry_head_o, rtl.entry_signature_o, rtl.entry_count_o,
                                       rtl.entry_folded_o != 0};
        }
        return true;
    }

    bool read(hl_harness_entry *entries, hl_harness_totals *totals)
    {
        Snapshot snapshot;
        snapshot << rtl << cycles << dropped;
        snapshot.flush();

        bool settled = settle();
        *totals = {cycles, dropped, rtl.scale_o};
        bool answered = settled && read_table(entries);

        Rewind rewind{snapshot};
        rewind >> rtl >> cycles >> dropped;
        return answered;
    }
};

namespace
{

hl_harness *create(uint32_t sets, uint32_t ways, uint64_t patience)
try {
    auto harness = std::make_unique<hl_harness>();
    harness->sets = sets;
    harness->ways = ways;
    harness->patience = patience;
    return harness->reset() ? harness.release() : nullptr;
} catch (const std::exception &) {
    return nullptr;
}

bool feed(hl_harness *harness, const hl_harness_branch *branches, size_t count)
{
    Verilated::threadContextp(&harness->context);
    return std::all_of(branches, branches + count,
                       [&](const hl_harness_branch &branch) { return harness->present(branch); });
}

bool read_out(hl_harness *harness, hl_harness_entry *entries, hl_harness_totals *totals)
try {
    Verilated::threadContextp(&harness->context);
    return harness->read(entries, totals);
} catch (const std::exception &) {
    return false;
}

void destroy(hl_harness *harness)
{
    Verilated::threadContextp(&harness->context);
    harness->rtl.final();
    delete harness;
}

} // namespace

extern "C" __attribute__((visibility("default")))
const hl_harness_api hl_harness_exports = {create, feed, read_out, destroy};

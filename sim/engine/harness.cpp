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

#include "stepper.h"
#include "verilated_save.h"

namespace
{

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

struct hl_harness : Stepper<hl_harness> {
    NoisyContext context;
    Vhl_detector rtl{&context};
    uint32_t sets = 0, ways = 0;
    uint64_t dropped = 0;

    static constexpr size_t record_words = sizeof(Vhl_detector::record_o) / sizeof(uint32_t);
    static constexpr int record_cycles = 2; // from idle_o until the FIFO offers the last record
    uint64_t drained = 0, kept = 0;         // records; a read winds back only the first
    std::vector<uint32_t> records, given;

    // Verilator's type for the port depends on its width, but always has the lowest word first.
    void keep_record()
    {
        records.resize(records.size() + record_words);
        std::memcpy(&records[records.size() - record_words], &rtl.record_o, sizeof rtl.record_o);
        kept++;
    }

    void tick()
    {
        if (rtl.rst_ni && rtl.record_valid_o && drained++ == kept)
            keep_record();
        dropped += lanes > 1 ? __builtin_popcount(rtl.dropped_o) : rtl.dropped_o;
        rtl.clk_i = 0;
        rtl.eval();
        rtl.clk_i = 1;
        rtl.eval();
        cycles++;
    }

    // Asks for an entry in every cycle; the answers come back in order.
    bool read_table(hl_harness_entry *entries)
    {
        uint32_t count = sets * ways, asked = 0, answered = 0;
        for (uint64_t deadline = cycles + count + timeout; answered < count;) {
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
        snapshot << rtl << cycles << dropped << drained << resting << filling;
        snapshot.flush();

        bool settled = settle();
        *totals = {cycles, dropped, rtl.scale_o};
        for (int i = 0; i <= record_cycles; i++)
            tick();
        bool answered = settled && read_table(entries);

        Rewind rewind{snapshot};
        rewind >> rtl >> cycles >> dropped >> drained >> resting >> filling;
        return answered;
    }
};

namespace
{

hl_harness *create(uint32_t sets, uint32_t ways, uint64_t timeout)
try {
    auto harness = std::make_unique<hl_harness>();
    harness->sets = sets;
    harness->ways = ways;
    harness->timeout = timeout;
    bool cleared = harness->reset();
    harness->dropped = 0; // the port was noise until the reset
    return cleared ? harness.release() : nullptr;
} catch (const std::exception &) {
    return nullptr;
}

bool feed(hl_harness *harness, const hl_harness_branch *branches, size_t count)
try {
    Verilated::threadContextp(&harness->context);
    return harness->feed(branches, count);
} catch (const std::exception &) {
    return false;
}

bool read_out(hl_harness *harness, hl_harness_entry *entries, hl_harness_totals *totals)
try {
    Verilated::threadContextp(&harness->context);
    return harness->read(entries, totals);
} catch (const std::exception &) {
    return false;
}

const uint32_t *take_records(hl_harness *harness, size_t *count)
{
    harness->given.swap(harness->records);
    harness->records.clear();
    *count = harness->given.size() / hl_harness::record_words;
    return harness->given.data();
}

void destroy(hl_harness *harness)
{
    Verilated::threadContextp(&harness->context);
    harness->rtl.final();
    delete harness;
}

} // namespace

extern "C" __attribute__((visibility("default")))
const hl_harness_api hl_harness_exports = {create, feed, read_out, take_records, destroy};

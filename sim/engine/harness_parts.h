/* What the two harnesses share: snapshots, reading the table, and the exports. This is C++. */
#ifndef HL_SIM_ENGINE_HARNESS_PARTS_H
#define HL_SIM_ENGINE_HARNESS_PARTS_H

#include <algorithm>
#include <cstring>
#include <exception>
#include <memory>
#include <vector>

#include "harness.h"
#include "verilated_save.h"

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

// The records that leave the FIFO, which is always ready.
template <typename Rtl> struct Records {
    static constexpr size_t words_each = sizeof(Rtl::record_o) / sizeof(uint32_t);

    uint64_t drained = 0, kept = 0; // a read winds back only the first
    std::vector<uint32_t> words;

    // Call once in each cycle. Verilator's type for the port always has the lowest word first.
    void watch(const Rtl &rtl)
    {
        if (!rtl.record_valid_o || !rtl.rst_ni || drained++ < kept)
            return;
        words.resize(words.size() + words_each);
        std::memcpy(&words[words.size() - words_each], &rtl.record_o, sizeof rtl.record_o);
        kept++;
    }
};

// Lets the last record out of RTL that is idle. Then asks for an entry in every cycle; the answers
// come back in order.
template <typename Bench>
bool read_table(Bench &bench, uint32_t sets, uint32_t ways, hl_harness_entry *entries)
{
    constexpr int record_cycles = 2; // from idle_o until the FIFO offers the last record
    for (int i = 0; i <= record_cycles; i++)
        bench.tick();

    auto &rtl = bench.rtl;
    uint32_t count = sets * ways, asked = 0, answered = 0;
    for (uint64_t deadline = bench.cycles + count + bench.timeout; answered < count;) {
        if (bench.cycles > deadline)
            return false;
        rtl.read_valid_i = asked < count;
        rtl.read_set_i = asked / ways % sets;
        rtl.read_way_i = asked % ways;
        asked += rtl.read_valid_i && rtl.read_ready_o;
        bench.tick();
        if (rtl.entry_valid_o)
            entries[answered++] = {rtl.entry_head_o, rtl.entry_signature_o, rtl.entry_count_o,
                                   rtl.entry_folded_o != 0};
    }
    return true;
}

// What the caller has told a harness, and what it was last given.
struct HarnessBase {
    uint32_t sets = 0, ways = 0;
    bool has_second_core = false;
    std::vector<uint32_t> given; // words of records
};

// Gives the members of hl_harness the form of hl_harness_api, through which no exception may pass.
template <typename Harness> struct Exports {
    static Harness *create(uint32_t sets, uint32_t ways, uint64_t timeout)
    try {
        auto harness = std::make_unique<Harness>();
        harness->sets = sets;
        harness->ways = ways;
        return harness->start(timeout) ? harness.release() : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }

    static void allow_second_core(Harness *harness)
    {
        harness->has_second_core = true;
    }

    static bool feed(Harness *harness, const hl_harness_branch *branches, size_t count)
    try {
        Verilated::threadContextp(&harness->context);
        return harness->feed(branches, count);
    } catch (const std::exception &) {
        return false;
    }

    static bool read(Harness *harness, hl_harness_entry *entries, hl_harness_totals *totals)
    try {
        Verilated::threadContextp(&harness->context);
        return harness->read(entries, totals);
    } catch (const std::exception &) {
        return false;
    }

    static const uint32_t *take_records(Harness *harness, size_t *count)
    {
        harness->given.swap(harness->record_words());
        harness->record_words().clear();
        *count = harness->given.size() / Harness::words_per_record;
        return harness->given.data();
    }

    static void destroy(Harness *harness)
    {
        Verilated::threadContextp(&harness->context);
        delete harness;
    }

    static constexpr hl_harness_api api = {create, allow_second_core, feed,
                                           read,   take_records,      destroy};
};

#endif

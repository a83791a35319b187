/*
 * Drives the Verilated hl_detector through its ports, and through nothing else. It is compiled when
 * a configuration is first asked for, not by make.
 */
#include "Vhl_detector.h"
#include "harness_parts.h"
#include "stepper.h"

struct hl_harness : HarnessBase, DetectorStepper<hl_harness, Vhl_detector> {
    static constexpr size_t words_per_record = Records<Vhl_detector>::words_each;

    NoisyContext context;
    Vhl_detector rtl{&context};
    uint64_t dropped = 0;
    Records<Vhl_detector> records;

    void tick()
    {
        records.watch(rtl);
        dropped += lanes > 1 ? __builtin_popcount(rtl.dropped_o) : rtl.dropped_o;
        rtl.clk_i = 0;
        rtl.eval();
        rtl.clk_i = 1;
        rtl.eval();
        cycles++;
    }

    bool start(uint64_t longest_wait)
    {
        timeout = longest_wait;
        bool cleared = reset();
        dropped = 0; // the port was noise until the reset
        return cleared;
    }

    bool read(hl_harness_entry *entries, hl_harness_totals *totals)
    {
        Snapshot snapshot;
        snapshot << rtl << cycles << dropped << records.drained << filling;
        snapshot.flush();

        bool settled = settle();
        *totals = {cycles, dropped, rtl.scale_o};
        bool answered = settled && read_table(*this, sets, ways, entries);

        Rewind rewind{snapshot};
        rewind >> rtl >> cycles >> dropped >> records.drained >> filling;
        return answered;
    }

    std::vector<uint32_t> &record_words()
    {
        return records.words;
    }
};

extern "C" __attribute__((visibility("default"))) const hl_harness_api hl_harness_exports =
    Exports<hl_harness>::api;

/*
 * Drives the detector's two halves apart, through their ports, for the same results as harness.cpp.
 * It is compiled when a configuration is first asked for, not by make.
 *
 *     branches --> front end --> paths, each with its cycle --> back end --> table, records
 *
 * Nothing in the back end affects the front end. So each is clocked only while it has work, and the
 * back end can count one batch of paths on another thread while the front end forms the next.
 */
#include <future>
#include <type_traits>

#include "Vhl_halves.h"
#include "harness_parts.h"
#include "stepper.h"

namespace
{

// What the front end offers the queue in one cycle.
struct Offer {
    uint64_t cycle;
    std::remove_reference_t<decltype(Vhl_halves::paths_o)> paths;
    uint8_t valid; // by lane
};

using Batch = std::vector<Offer>;

// Enough that starting a thread for each takes under 1% of its time.
constexpr size_t batch_length = 1 << 15;

// Each half has a copy of hl_halves, of which it runs only its own clock.
struct Half {
    NoisyContext context;
    Vhl_halves rtl{&context};
    uint64_t dropped = 0;

    // The clocks must be low when the simulation begins, or they would never rise.
    Half()
    {
        rtl.front_step_i = rtl.back_step_i = 0;
        rtl.eval();
    }

    void run_cycle(CData &step)
    {
        step ^= 1;
        rtl.eval();
    }
};

struct Front : Half, BranchStepper<Front, Vhl_halves> {
    Batch offers;

    bool is_idle() const
    {
        return rtl.front_idle_o;
    }

    void tick()
    {
        cycles++;
        if (rtl.path_valid_o)
            offers.push_back({cycles, rtl.paths_o, rtl.path_valid_o});
        dropped += rtl.front_dropped_o + (lanes > 1 ? __builtin_popcount(rtl.lost_o) : 0);
        run_cycle(rtl.front_step_i);
    }

    bool feed(const hl_harness_branch *branches, size_t count)
    {
        for (const hl_harness_branch *branch = branches; branch < branches + count; branch++) {
            if (branch->is_lost)
                continue;
            if (!joins(*branch) && !settle(branch->cycle - 1))
                return false;
            present(*branch);
        }
        return true;
    }
};

// The alignment keeps the two threads out of each other's cache lines.
struct alignas(128) Back : Half, Stepper<Back> {
    Records<Vhl_halves> records;

    bool is_idle() const
    {
        return rtl.back_idle_o;
    }

    void tick()
    {
        cycles++;
        records.watch(rtl);
        dropped += Front::lanes > 1 ? __builtin_popcount(rtl.back_dropped_o) : rtl.back_dropped_o;
        run_cycle(rtl.back_step_i);
    }

    bool feed(const Batch &offers)
    {
        Verilated::threadContextp(&context);
        for (const Offer &offer : offers) {
            if (!finish_work(offer.cycle - 1))
                return false;
            cycles = offer.cycle - 1;
            rtl.path_valid_i = offer.valid;
            rtl.paths_i = offer.paths;
            tick();
            rtl.path_valid_i = 0;
        }
        return true;
    }
};

} // namespace

struct hl_harness : HarnessBase {
    static constexpr size_t words_per_record = Records<Vhl_halves>::words_each;

    Front front;
    Back back;
    VerilatedContext &context = front.context;
    std::vector<uint32_t> collected; // words of records

    // While `counting` is valid, its thread owns `back` and `counted`. It is the last member, so
    // that the thread ends before they do.
    Batch counted;
    std::future<bool> counting;

    bool start(uint64_t timeout)
    {
        front.timeout = back.timeout = timeout;
        front.rtl.branch_valid_i = front.rtl.flush_i = 0;
        back.rtl.path_valid_i = back.rtl.read_valid_i = 0;
        bool cleared = front.reset() && back.reset();
        front.dropped = back.dropped = 0; // the ports were noise until the reset
        front.offers.clear();
        return cleared;
    }

    void collect_records()
    {
        collected.insert(collected.end(), back.records.words.begin(), back.records.words.end());
        back.records.words.clear();
    }

    // Waits for the back end, and gives it the front end's batch, but does not start it on that.
    bool hand_over()
    {
        bool responded = !counting.valid() || counting.get();
        collect_records();
        counted.swap(front.offers);
        front.offers.clear();
        return responded;
    }

    bool catch_up()
    {
        return hand_over() && back.feed(counted);
    }

    bool feed(const hl_harness_branch *branches, size_t count)
    {
        if (!front.feed(branches, count))
            return false;
        if (front.offers.size() < batch_length)
            return true;
        if (!has_second_core)
            return catch_up();
        if (!hand_over())
            return false;
        counting = std::async([this] { return back.feed(counted); });
        return true;
    }

    bool read(hl_harness_entry *entries, hl_harness_totals *totals)
    {
        if (!catch_up())
            return false;
        Snapshot snapshot;
        snapshot << front.rtl << front.cycles << front.dropped << front.filling;
        snapshot << back.rtl << back.cycles << back.dropped << back.records.drained;
        snapshot.flush();

        bool settled = front.settle() && catch_up() && back.finish_work();
        *totals = {std::max(front.cycles, back.cycles), front.dropped + back.dropped,
                   back.rtl.scale_o};
        bool answered = settled && read_table(back, sets, ways, entries);
        collect_records();

        Rewind rewind{snapshot};
        rewind >> front.rtl >> front.cycles >> front.dropped >> front.filling;
        rewind >> back.rtl >> back.cycles >> back.dropped >> back.records.drained;
        return answered;
    }

    std::vector<uint32_t> &record_words()
    {
        return collected;
    }
};

extern "C" __attribute__((visibility("default"))) const hl_harness_api hl_harness_exports =
    Exports<hl_harness>::api;

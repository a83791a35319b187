/* Clocks the Verilated detector, for the harness and the waveform's tracer alike. This is C++. */
#ifndef HL_SIM_ENGINE_STEPPER_H
#define HL_SIM_ENGINE_STEPPER_H

#include <cstring>

#include "Vhl_detector.h"
#include "harness.h"

/* Bench has the members `rtl` and `tick()`, which runs one cycle and counts it. */
template <typename Bench> struct Stepper {
    static constexpr size_t lanes = sizeof(Vhl_detector::branch_pc_i) / sizeof(uint64_t);

    uint64_t timeout = 0, cycles = 0;
    bool filling = false; // the ports hold branches for the next cycle, and more may join them
    bool resting = false; // no path has been finished since the RTL was last idle

    // Ticks with no branch until the RTL is idle, or until `last` has passed.
    bool settle(uint64_t last = UINT64_MAX)
    {
        Vhl_detector &rtl = bench().rtl;
        if (filling)
            bench().tick();
        filling = false;
        rtl.branch_valid_i = rtl.flush_i = 0;
        for (uint64_t waited = 0; cycles < last && !rtl.idle_o; waited++) {
            if (waited > timeout)
                return false;
            bench().tick();
        }
        resting = rtl.idle_o;
        return true;
    }

    bool reset()
    {
        Vhl_detector &rtl = bench().rtl;
        rtl.rst_ni = rtl.clear_i = rtl.branch_valid_i = rtl.flush_i = rtl.read_valid_i = 0;
        rtl.record_ready_i = 1;
        for (int i = 0; i < 3; i++)
            bench().tick();
        rtl.rst_ni = 1;
        bool cleared = settle();
        cycles = 0;
        return cleared;
    }

    // Whether the branch belongs to the cycle that is being filled.
    bool joins(const hl_harness_branch &branch) const
    {
        return filling && branch.cycle == cycles + 1;
    }

    // Gives the branch in the cycle that comes next. That runs once its last lane is filled, or
    // else at the next settle.
    void present(const hl_harness_branch &branch)
    {
        Vhl_detector &rtl = bench().rtl;
        if (!filling) {
            rtl.flush_i = branch.flush;
            rtl.branch_valid_i = rtl.branch_kind_i = 0;
        }
        unsigned lane = lanes > 1 ? branch.lane : 0;
        rtl.branch_valid_i |= 1 << lane;
        rtl.branch_kind_i |= branch.kind << 4 * lane;
        put(rtl.branch_pc_i, lane, branch.pc);
        put(rtl.branch_next_i, lane, branch.next);
        put(rtl.branch_insns_i, lane, branch.insns);
        filling = lane + 1 < lanes;
        if (!filling)
            bench().tick();
        resting = resting && !branch.may_end_path;
    }

    // Gives each branch in its own cycle. While the table rests, only the former has work, and if
    // it has no buffer it does the same with or without gaps between branches, so those are only
    // counted. The last branches keep their gaps, since a waveform that starts next shows them on
    // their way.
    bool feed(const hl_harness_branch *branches, size_t count)
    {
        for (const hl_harness_branch *branch = branches; count; branch++, count--) {
            if (branch->is_lost)
                continue;
            bool keeps_gap = lanes > 1 || !resting || count < former_stages;
            if (keeps_gap && !joins(*branch) && !settle(branch->cycle - 1))
                return false;
            cycles = branch->cycle - 1;
            present(*branch);
        }
        return true;
    }

  private:
    static constexpr size_t former_stages = 8; // or more than it has

    // Verilator's types, from one word to an array of them, are all little-endian here.
    template <typename Port, typename Field> static void put(Port &port, unsigned lane, Field field)
    {
        std::memcpy(reinterpret_cast<char *>(&port) + lane * sizeof field, &field, sizeof field);
    }

    Bench &bench()
    {
        return static_cast<Bench &>(*this);
    }
};

#endif

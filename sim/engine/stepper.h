/* Clocks the Verilated detector, for the harness and the waveform's tracer alike. This is C++. */
#ifndef HL_SIM_ENGINE_STEPPER_H
#define HL_SIM_ENGINE_STEPPER_H

#include "Vhl_detector.h"
#include "harness.h"

/* Bench has the members `rtl` and `tick()`, which runs one cycle and counts it. */
template <typename Bench> struct Stepper {
    uint64_t timeout = 0, cycles = 0;
    bool resting = false; // no path has been finished since the RTL was last idle

    // Ticks with no branch until the RTL is idle, or until `last` has passed.
    bool settle(uint64_t last = UINT64_MAX)
    {
        Vhl_detector &rtl = bench().rtl;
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

    // Gives the branch in the cycle that comes next.
    void present(const hl_harness_branch &branch)
    {
        Vhl_detector &rtl = bench().rtl;
        rtl.flush_i = branch.flush;
        rtl.branch_valid_i = 1;
        rtl.branch_kind_i = branch.kind;
        rtl.branch_pc_i = branch.pc;
        rtl.branch_next_i = branch.next;
        rtl.branch_insns_i = branch.insns;
        bench().tick();
        resting = resting && !branch.may_end_path;
    }

    // Gives each branch in its own cycle. While the table rests, only the former has work, and it
    // does the same with or without gaps between branches, so those are only counted. The last
    // branches keep their gaps, since a waveform that starts next shows them on their way.
    bool feed(const hl_harness_branch *branches, size_t count)
    {
        for (const hl_harness_branch *branch = branches; count; branch++, count--) {
            if ((!resting || count < former_stages) && !settle(branch->cycle - 1))
                return false;
            cycles = branch->cycle - 1;
            present(*branch);
        }
        return true;
    }

  private:
    static constexpr size_t former_stages = 8; // or more than it has

    Bench &bench()
    {
        return static_cast<Bench &>(*this);
    }
};

#endif

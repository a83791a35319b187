/* Clocks Verilated RTL, for the harnesses and the waveform's tracer alike. This is C++. */
#ifndef HL_SIM_ENGINE_STEPPER_H
#define HL_SIM_ENGINE_STEPPER_H

#include <cstring>

#include "harness.h"

/* Bench has the members `rtl`, `is_idle()` and `tick()`, which runs one cycle and counts it. */
template <typename Bench> struct Stepper {
    uint64_t timeout = 0, cycles = 0;

    // Ticks until the RTL is idle, or until `last` has passed. False if it is stuck.
    bool finish_work(uint64_t last = UINT64_MAX)
    {
        for (uint64_t waited = 0; cycles < last && !bench().is_idle(); waited++) {
            if (waited > timeout)
                return false;
            bench().tick();
        }
        return true;
    }

    // The caller has first lowered the inputs that ask for anything.
    bool reset()
    {
        bench().rtl.rst_ni = 0;
        for (int i = 0; i < 3; i++)
            bench().tick();
        bench().rtl.rst_ni = 1;
        bool cleared = finish_work();
        cycles = 0;
        return cleared;
    }

  protected:
    Bench &bench()
    {
        return static_cast<Bench &>(*this);
    }
};

/* For RTL that has the detector's ports for branches. */
template <typename Bench, typename Rtl> struct BranchStepper : Stepper<Bench> {
    using Stepper<Bench>::bench, Stepper<Bench>::cycles;

    static constexpr size_t lanes = sizeof(Rtl::branch_pc_i) / sizeof(uint64_t);

    bool filling = false; // the ports hold branches for the next cycle, and more may join them

    // Ticks with no branch until the RTL is idle, or until `last` has passed.
    bool settle(uint64_t last = UINT64_MAX)
    {
        if (lanes > 1 && filling)
            bench().tick();
        filling = false;
        bench().rtl.branch_valid_i = bench().rtl.flush_i = 0;
        return this->finish_work(last);
    }

    // Whether the branch belongs to the cycle that is being filled.
    bool joins(const hl_harness_branch &branch) const
    {
        return lanes > 1 && filling && branch.cycle == cycles + 1;
    }

    // Gives the branch in its cycle, and counts any cycles before that as passed. The cycle runs
    // once its last lane is filled, or else at the next settle.
    void present(const hl_harness_branch &branch)
    {
        Rtl &rtl = bench().rtl;
        cycles = branch.cycle - 1;
        if (lanes == 1 || !filling) {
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
    }

  private:
    // Verilator's types, from one word to an array of them, are all little-endian here.
    template <typename Port, typename Field> static void put(Port &port, unsigned lane, Field field)
    {
        std::memcpy(reinterpret_cast<char *>(&port) + lane * sizeof field, &field, sizeof field);
    }
};

/* For hl_detector itself. */
template <typename Bench, typename Rtl> struct DetectorStepper : BranchStepper<Bench, Rtl> {
    using BranchStepper<Bench, Rtl>::bench, BranchStepper<Bench, Rtl>::lanes;

    bool resting = false; // no path has been finished since the RTL was last idle

    bool is_idle()
    {
        return bench().rtl.idle_o;
    }

    bool reset()
    {
        Rtl &rtl = bench().rtl;
        rtl.clear_i = rtl.branch_valid_i = rtl.flush_i = rtl.read_valid_i = 0;
        rtl.record_ready_i = 1;
        return Stepper<Bench>::reset();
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
            if (keeps_gap && !this->joins(*branch)) {
                if (!this->settle(branch->cycle - 1))
                    return false;
                resting = is_idle();
            }
            this->present(*branch);
            resting = resting && !branch->may_end_path;
        }
        return true;
    }

  private:
    static constexpr size_t former_stages = 8; // or more than it has
};

#endif

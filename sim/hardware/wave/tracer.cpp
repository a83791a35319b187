/*
 * Drives the Verilated detector as sim/engine/harness.cpp does, and writes a window of the run. It
 * is compiled when a configuration is first asked for, not by make.
 *
 * Verilator builds for one format at a time. This is FST, whose reader can also write VCD.
 */
#include "tracer.h"

#include <exception>
#include <memory>
#include <string>

#include "Vhl_detector.h"
#include "fst_reader.h"
#include "stepper.h"
#include "verilated_fst_c.h"
#include "verilated_syms.h"

namespace
{

constexpr uint64_t longest_idle_shown = 1000; // cycles; then the clock pauses until the next branch

// Unlike the harness's, this RTL starts as zeros: noise would only distract.
struct TracedContext final : VerilatedContext {
    TracedContext()
    {
        threads(1);
        traceEverOn(true);
    }
};

} // namespace

struct hl_tracer : DetectorStepper<hl_tracer, Vhl_detector> {
    TracedContext context;
    Vhl_detector rtl{&context};
    VerilatedFstC file;
    std::string path;
    bool noted = false; // the notes describe a branch: the oldest of its cycle that is shown
    uint64_t *branch_note = note<uint64_t>("branch");
    uint32_t *thread_note = note<uint32_t>("thread"), *function_note = note<uint32_t>("func");

    template <typename Type> Type *note(const char *name)
    {
        const VerilatedScope *notes = context.scopeFind("TOP.hl_detector.u_notes");
        return static_cast<Type *>(notes->varFind(name)->datap());
    }

    void dump(uint64_t tick)
    {
        rtl.eval();
        file.dump((cycles + 1) * HL_TICKS_PER_CYCLE + tick);
    }

    // A cycle starts just after a rising edge, where its inputs change, and ends with the next.
    void tick()
    {
        if (file.isOpen())
            dump(0);
        rtl.clk_i = 0;
        if (file.isOpen())
            dump(HL_TICKS_PER_CYCLE / 2);
        else
            rtl.eval();
        rtl.clk_i = 1;
        rtl.eval();
        cycles++;
    }

    bool approach(uint64_t cycle)
    {
        if (!settle(cycle - 1))
            return false;
        for (uint64_t idle = 0; file.isOpen() && cycles < cycle - 1 && idle < longest_idle_shown;
             idle++)
            tick();
        cycles = cycle - 1;
        return true;
    }

    bool open()
    {
        rtl.trace(&file, 99);
        file.open(path.c_str());
        return file.isOpen();
    }
};

namespace
{

hl_tracer *create(const char *path, uint64_t timeout)
try {
    auto tracer = std::make_unique<hl_tracer>();
    tracer->path = path;
    tracer->timeout = timeout;
    tracer->rtl.threshold_i = 63;
    return tracer->reset() ? tracer.release() : nullptr;
} catch (const std::exception &) {
    return nullptr;
}

bool pass(hl_tracer *tracer, const hl_harness_branch *branches, size_t count)
{
    return tracer->feed(branches, count);
}

bool show(hl_tracer *tracer, const hl_harness_branch *branch, const hl_tracer_notes *notes)
try {
    bool is_oldest = !branch->is_lost && !tracer->joins(*branch); // in its cycle
    if ((is_oldest && !tracer->approach(branch->cycle)) ||
        !(tracer->file.isOpen() || tracer->open()))
        return false;
    if (is_oldest || !tracer->noted) {
        *tracer->branch_note = notes->branch;
        *tracer->thread_note = notes->thread;
        *tracer->function_note = notes->function;
        tracer->noted = true;
    }
    if (!branch->is_lost)
        tracer->present(*branch);
    return true;
} catch (const std::exception &) {
    return false;
}

bool finish(hl_tracer *tracer, uint64_t *last_cycle)
{
    bool settled = tracer->settle();
    tracer->tick();
    *last_cycle = tracer->cycles;
    tracer->dump(0);
    tracer->file.close();
    return settled;
}

void destroy(hl_tracer *tracer)
{
    tracer->rtl.final();
    delete tracer;
}

} // namespace

extern "C" __attribute__((visibility("default")))
const hl_tracer_api hl_harness_exports = {create,
                                          pass,
                                          show,
                                          finish,
                                          destroy,
                                          fst_reader::list,
                                          fst_reader::write_vcd,
                                          fst_reader::program};

// Copies pins in and out of the Verilated bench, of which a test program has one.
#include "tests/rtl/block/pins.h"

#include <cstdlib>
#include <memory>

#include "Vhl_bench.h"
#include "verilated_cov.h"

namespace
{

struct simulation {
    VerilatedContext context;
    std::unique_ptr<Vhl_bench> top;

    simulation()
    {
        context.randReset(2);
        context.randSeed(1);
        top = std::make_unique<Vhl_bench>(&context);
    }

    ~simulation()
    {
        if (const char *path = std::getenv("BENCH_COVERAGE"))
            context.coveragep()->write(path);
    }
};

} // namespace

void bench_pins_cycle(bench_pins *pins)
{
    static simulation running;
    Vhl_bench &top = *running.top;
#define DRIVE(name) top.name = static_cast<std::decay_t<decltype(top.name)>>(pins->name);
#define SAMPLE(name) pins->name = top.name;
    BENCH_INPUTS(DRIVE)
    top.clk = 0;
    top.eval();
    BENCH_OUTPUTS(SAMPLE)
    top.clk = 1;
    top.eval();
}

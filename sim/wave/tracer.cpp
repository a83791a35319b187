/*
 * Drives the Verilated detector as sim/cosim/harness.cpp does, and writes a window of the run. It
 * is compiled when a configuration is first asked for, not by make.
 *
 * Verilator builds for one format at a time. This is FST, whose reader can also write VCD.
 */
#include "tracer.h"

#include <algorithm>
#include <cstring>
#include <exception>
#include <fstream>
#include <memory>
#include <string>

#include "Vhl_detector.h"
#include "verilated_fst_c.h"
#include "verilated_syms.h"

namespace
{

constexpr int reset_cycles = 3;
constexpr uint64_t longest_idle_shown = 1000; // cycles; then the clock pauses until the next branch

// Unlike the harness's, this RTL starts as zeros: noise would only distract.
struct TracedContext final : VerilatedContext {
    TracedContext()
    {
        threads(1);
        traceEverOn(true);
    }
};

using Reader = std::unique_ptr<void, decltype(&fstReaderClose)>;

// FST's writer ignores a full disk, and its reader crashes on the result. Each block has a type
// and then its length, big-endian; those of a whole file end with the hierarchy, at its very end.
bool is_whole(const char *path)
{
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    uint64_t left = file.tellg();
    file.seekg(0);
    for (unsigned char start[9]; file.read(reinterpret_cast<char *>(start), sizeof start);) {
        uint64_t length = 0;
        for (int i = 1; i <= 8; i++)
            length = length << 8 | start[i];
        if (length <= 24 || length >= left)
            return false;
        left -= 1 + length;
        if (!left)
            return start[0] == FST_BL_HIER_LZ4 || start[0] == FST_BL_HIER_LZ4DUO ||
                   start[0] == FST_BL_HIER;
        file.seekg(static_cast<std::streamoff>(length - 8), std::ios::cur);
    }
    return false;
}

Reader open_reader(const char *path)
{
    return {is_whole(path) ? fstReaderOpen(path) : nullptr, fstReaderClose};
}

} // namespace

struct hl_tracer {
    TracedContext context;
    Vhl_detector rtl{&context};
    VerilatedFstC file;
    std::string path;
    uint64_t patience = 0, cycles = 0;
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
        rtl.threshold_i = 63;
        for (int i = 0; i < reset_cycles; i++)
            tick();
        rtl.rst_ni = 1;
        bool cleared = settle();
        cycles = 0;
        return cleared;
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

    void present(const hl_harness_branch &branch)
    {
        rtl.flush_i = branch.flush;
        rtl.branch_valid_i = 1;
        rtl.branch_kind_i = branch.kind;
        rtl.branch_pc_i = branch.pc;
        rtl.branch_next_i = branch.next;
        rtl.branch_insns_i = branch.insns;
        tick();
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

hl_tracer *create(const char *path, uint64_t patience)
try {
    auto tracer = std::make_unique<hl_tracer>();
    tracer->path = path;
    tracer->patience = patience;
    return tracer->reset() ? tracer.release() : nullptr;
} catch (const std::exception &) {
    return nullptr;
}

bool pass(hl_tracer *tracer, const hl_harness_branch *branches, size_t count)
{
    return std::all_of(branches, branches + count, [&](const hl_harness_branch &branch) {
        return tracer->approach(branch.cycle) && (tracer->present(branch), true);
    });
}

bool show(hl_tracer *tracer, const hl_harness_branch *branch, const hl_tracer_notes *notes)
try {
    if (!tracer->approach(branch->cycle) || !(tracer->file.isOpen() || tracer->open()))
        return false;
    *tracer->branch_note = notes->branch;
    *tracer->thread_note = notes->thread;
    *tracer->function_note = notes->function;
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

// The file spells a vector "count [15:0]".
bool list(const char *path, hl_signal_taker *take, void *context)
try {
    Reader reader = open_reader(path);
    if (!reader)
        return false;
    std::string scope;
    while (const fstHier *item = fstReaderIterateHier(reader.get())) {
        if (item->htyp == FST_HT_SCOPE) {
            scope = fstReaderPushScope(reader.get(), item->u.scope.name, nullptr);
        } else if (item->htyp == FST_HT_UPSCOPE) {
            scope = fstReaderPopScope(reader.get());
        } else if (item->htyp == FST_HT_VAR) {
            const char *name = item->u.var.name;
            size_t length = std::strcspn(name, " ");
            take(context, (scope + '.').append(name, length).c_str(), item->u.var.length,
                 name[length] != '\0');
        }
    }
    return true;
} catch (const std::exception &) {
    return false;
}

bool write_vcd(const char *path, FILE *stream)
{
    Reader reader = open_reader(path);
    if (!reader || !fstReaderProcessHier(reader.get(), stream))
        return false;
    fstReaderSetFacProcessMaskAll(reader.get());
    return fstReaderIterBlocks(reader.get(), nullptr, nullptr, stream);
}

} // namespace

extern "C" __attribute__((visibility("default")))
const hl_tracer_api hl_harness_exports = {create, pass, show, finish, destroy, list, write_vcd};

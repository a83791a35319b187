/*
 * <hotloop/sc_rtl.h>: the Verilated block as an sc_module. Transactions become AXI4-Lite transfers,
 * and branches go to the ports branch_*_i, cycle by cycle. Make Vhl_block with
 *
 *     verilator --sc --top-module hl_block -GAdapter=2 sc_rtl.vlt -F sources.f -F block.f
 */
#ifndef HOTLOOP_SC_RTL_H
#define HOTLOOP_SC_RTL_H

#include <algorithm>
#include <deque>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "Vhl_block.h"
#include "sc_block.h"
#include "verilated_syms.h"

namespace hotloop
{

// An access waits for the bus, so it must come from a thread process.
class rtl_block : public block
{
  public:
    SC_HAS_PROCESS(rtl_block);

    rtl_block(const sc_core::sc_module_name &name, const sc_core::sc_time &clock_period)
        : block(name, clock_period)
    {
        rtl.irq_o(irq);
        // With several lanes these can be bit vectors, each of a type of its own.
        wire(rtl.rvfi_insn_i);
        wire(rtl.rvfi_pc_rdata_i);
        wire(rtl.rvfi_pc_wdata_i);
        wire(rtl.etrace_iaddr_i);
        wire(rtl.etrace_iretire_i);
        for (sc_core::sc_object *port : rtl.get_child_objects())
            tie_off<bool>(port) || tie_off<uint32_t>(port) || tie_off<uint64_t>(port);
        SC_METHOD(run_clock);
    }

    ~rtl_block() override
    {
        rtl.final();
    }

    // The latest cycle in which it had a branch, or work left from one. Cycle n starts at n
    // periods.
    uint64_t last_busy_cycle() const
    {
        return busy_cycle;
    }

  private:
    static constexpr uint64_t reset_cycles = 3;
    static constexpr int linger_cycles = 8; // for HOT and irq_o, which follow the table

    struct timed_branch {
        hotloop_branch branch;
        uint64_t cycle;
    };

    Vhl_block rtl{"rtl"};
    std::vector<std::unique_ptr<sc_core::sc_interface>> wires;

    // Verilator chooses each port's type by its width.
    template <typename Type, template <typename> class Port>
    sc_core::sc_signal<Type> &wire(Port<Type> &port)
    {
        auto *signal = new sc_core::sc_signal<Type>(port.basename());
        wires.emplace_back(signal);
        port(*signal);
        return *signal;
    }

    template <typename Type> bool tie_off(sc_core::sc_object *object)
    {
        auto *in = dynamic_cast<sc_core::sc_in<Type> *>(object);
        auto *out = dynamic_cast<sc_core::sc_out<Type> *>(object);
        if (in && !in->bind_count())
            wire(*in);
        if (out && !out->bind_count())
            wire(*out);
        return in || out;
    }

    using bit = sc_core::sc_signal<bool>;
    using word = sc_core::sc_signal<uint32_t>;
    template <typename Port>
    using wire_for = sc_core::sc_signal<typename std::remove_reference_t<Port>::data_type>;

    bit &clk = wire(rtl.clk_i), &rst_n = wire(rtl.rst_ni), &flush = wire(rtl.flush_i);
    wire_for<decltype(rtl.branch_valid_i)> &valid = wire(rtl.branch_valid_i);
    wire_for<decltype(rtl.branch_kind_i)> &kind = wire(rtl.branch_kind_i);
    wire_for<decltype(rtl.branch_insns_i)> &insns = wire(rtl.branch_insns_i);
    wire_for<decltype(rtl.branch_pc_i)> &pc = wire(rtl.branch_pc_i);
    wire_for<decltype(rtl.branch_next_i)> &next = wire(rtl.branch_next_i);
    wire_for<decltype(rtl.mode_i)> &mode = wire(rtl.mode_i);

    bit &awvalid = wire(rtl.axi_awvalid_i), &awready = wire(rtl.axi_awready_o);
    bit &wvalid = wire(rtl.axi_wvalid_i), &wready = wire(rtl.axi_wready_o);
    bit &bvalid = wire(rtl.axi_bvalid_o), &bready = wire(rtl.axi_bready_i);
    bit &arvalid = wire(rtl.axi_arvalid_i), &arready = wire(rtl.axi_arready_o);
    bit &rvalid = wire(rtl.axi_rvalid_o), &rready = wire(rtl.axi_rready_i);
    word &awaddr = wire(rtl.axi_awaddr_i), &araddr = wire(rtl.axi_araddr_i);
    word &wdata = wire(rtl.axi_wdata_i), &wstrb = wire(rtl.axi_wstrb_i);
    word &rdata = wire(rtl.axi_rdata_o);
    word &bresp = wire(rtl.axi_bresp_o), &rresp = wire(rtl.axi_rresp_o);

    wire_for<decltype(rtl.stream_data_o)> &stream_data = wire(rtl.stream_data_o);
    bit &stream_valid = wire(rtl.stream_valid_o), &stream_ready = wire(rtl.stream_ready_i);

    const uint32_t lanes = *find<uint32_t>("", "RetireWidth");
    const uint32_t pc_bits = *find<uint32_t>("", "PcBits");
    const uint8_t *idle = find<uint8_t>(".u_registers", "idle_i");
    uint64_t busy_cycle = 0;
    int lingering = linger_cycles;
    enum {
        falling, // the clock's next edge
        rising,
        stopped
    } phase = falling;
    sc_core::sc_event woken;

    std::deque<timed_branch> branches;
    uint64_t latest_cycle = 0; // that a branch has been given
    uint32_t latest_lanes = 0; // how many have been given that one

    // The transfer under way.
    sc_core::sc_mutex bus;
    sc_core::sc_event answered;
    bool asking = false, offers_address = false, offers_data = false, is_write = false;
    bool refused = false;
    uint32_t place = 0, data = 0;

    template <typename Type> const Type *find(const char *module, const char *variable)
    {
        std::string name = std::string(rtl.name()) + ".hl_block" + module;
        const VerilatedScope *scope = rtl.contextp()->scopeFind(name.c_str());
        if (!scope)
            SC_REPORT_FATAL("/hotloop", "Vhl_block was made without sc_rtl.vlt");
        return static_cast<const Type *>(scope->varFind(variable)->datap());
    }

    void wake()
    {
        if (phase == stopped)
            woken.notify(sc_core::SC_ZERO_TIME);
    }

    void take(const hotloop_branch &branch, const sc_core::sc_time &delay) override
    {
        uint64_t cycle =
            std::max(latest_cycle + (latest_lanes == lanes || branch.flush), cycle_after(delay));
        latest_lanes = cycle == latest_cycle ? latest_lanes + 1 : 1;
        latest_cycle = cycle;
        branches.push_back({branch, latest_cycle});
        if (branches.size() == 1)
            wake();
    }

    bool access(bool writes, uint32_t offset, uint32_t &value, sc_core::sc_time &delay) override
    {
        sc_core::wait(delay);
        delay = sc_core::SC_ZERO_TIME;
        bus.lock();
        asking = offers_address = true;
        is_write = offers_data = writes;
        place = offset;
        data = value;
        wake();
        sc_core::wait(answered);
        value = data;
        bus.unlock();
        return !refused;
    }

    // Puts one field of each of the first `count` branches in its lane, `bits` wide.
    template <typename Type, typename Field>
    void drive_lanes(sc_core::sc_signal<Type> &signal, uint32_t count, int bits,
                     Field hotloop_branch::*field)
    {
        Type all{};
        for (uint32_t lane = 0; lane < count; lane++) {
            uint64_t value = branches[lane].branch.*field & (UINT64_MAX >> (64 - bits));
            if constexpr (std::is_integral_v<Type>)
                all |= static_cast<Type>(value << lane * bits);
            else
                all.range((lane + 1) * bits - 1, lane * bits) = value;
        }
        signal = all;
    }

    void drive_branches(uint64_t cycle)
    {
        uint32_t due = 0;
        while (due < lanes && due < branches.size() && branches[due].cycle <= cycle)
            due++;
        valid = (1U << due) - 1;
        flush = due && branches.front().branch.flush;
        if (due || !*idle)
            busy_cycle = cycle;
        if (!due)
            return;
        drive_lanes(kind, due, 4, &hotloop_branch::kind);
        drive_lanes(pc, due, pc_bits, &hotloop_branch::pc);
        drive_lanes(next, due, pc_bits, &hotloop_branch::next);
        drive_lanes(insns, due, 32, &hotloop_branch::insns);
        drive_lanes(mode, due, 2, &hotloop_branch::mode);
        branches.erase(branches.begin(), branches.begin() + due);
    }

    void drive_bus()
    {
        awvalid = offers_address && is_write;
        arvalid = offers_address && !is_write;
        wvalid = offers_data;
        bready = true;
        rready = true;
        awaddr = place;
        araddr = place;
        wdata = data;
        wstrb = 0xf;
    }

    // Just before the rising edge, where a handshake takes effect.
    void sample_bus()
    {
        offers_address &= !(awvalid && awready) && !(arvalid && arready);
        offers_data &= !(wvalid && wready);
        if (!bvalid && !rvalid)
            return;
        refused = (is_write ? bresp : rresp) != 0;
        data = rdata;
        asking = false;
        answered.notify(sc_core::SC_ZERO_TIME);
    }

    static std::vector<uint32_t> words_of(uint32_t bits)
    {
        return {bits};
    }

    static std::vector<uint32_t> words_of(uint64_t bits)
    {
        return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
    }

    static std::vector<uint32_t> words_of(const sc_dt::sc_bv_base &bits)
    {
        std::vector<uint32_t> words;
        for (int i = 0; i < bits.size(); i++)
            words.push_back(bits.get_word(i));
        return words;
    }

    void sample_stream()
    {
        if (!stream_valid || !stream_ready)
            return;
        stream(words_of(stream_data.read()));
        lingering = linger_cycles;
    }

    sc_core::sc_time until(uint64_t cycle) const
    {
        return sc_core::sc_time::from_value(cycle * period.value()) - sc_core::sc_time_stamp();
    }

    void start_cycle(uint64_t cycle)
    {
        clk = false;
        rst_n = cycle >= reset_cycles;
        stream_ready = static_cast<bool>(stream);
        drive_branches(cycle);
        if (asking && cycle > reset_cycles)
            drive_bus();
        if (asking || busy_cycle == cycle)
            lingering = linger_cycles;
        phase = rising;
        next_trigger(sc_core::sc_time::from_value(period.value() / 2));
    }

    // An idle cycle changes nothing, so the clock stops until there is something to do.
    void await_cycle()
    {
        bool runs = asking || lingering > 0;
        phase = runs ? falling : stopped;
        if (runs)
            next_trigger(until(cycle_after(sc_core::SC_ZERO_TIME)));
        else if (!branches.empty())
            next_trigger(until(branches.front().cycle), woken);
        else
            next_trigger(woken);
    }

    // A cycle starts with the falling edge, on which its inputs change.
    void run_clock()
    {
        uint64_t cycle = sc_core::sc_time_stamp().value() / period.value();
        if (phase == rising) {
            if (asking && cycle > reset_cycles)
                sample_bus();
            if (cycle > reset_cycles)
                sample_stream();
            clk = true;
            lingering--;
            await_cycle();
        } else if (phase == falling || (!branches.empty() && branches.front().cycle <= cycle)) {
            start_cycle(cycle);
        } else {
            await_cycle();
        }
    }
};

} // namespace hotloop

#endif

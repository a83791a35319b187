/*
 * A small virtual platform: a stand-in for a processor, and the block beside it.
 * Usage: platform model [KEYS] | platform rtl
 */
#include <cstdio>
#include <memory>
#include <string>

#include <hotloop/sc_model.h>
#include <hotloop/sc_rtl.h>
#include <tlm_utils/simple_initiator_socket.h>

#include "firmware.h"

using namespace sc_core;

// An instruction-set simulator would call retire() as this does, for each control transfer.
struct processor : sc_module {
    SC_HAS_PROCESS(processor);

    tlm_utils::simple_initiator_socket<processor> bus{"bus"};
    sc_in<bool> irq{"irq"};
    hotloop::block &watcher;
    sc_time period, ahead; // it runs ahead of the kernel's time
    unsigned iteration = 0;
    bool succeeded = false;

    processor(const sc_module_name &name, hotloop::block &block, const sc_time &clock_period)
        : sc_module(name), watcher(block), period(clock_period)
    {
        SC_THREAD(run);
    }

    void run()
    {
        hl_block_bus access = {load, store, this};
        succeeded = firmware_main(&access);
    }

    void branch(uint64_t pc, hotloop_kind kind, uint64_t next, uint32_t insns)
    {
        ahead += insns * period;
        watcher.retire({pc, kind, next, insns, false}, ahead);
    }

    // A loop that calls a function in every fourth iteration.
    void iterate()
    {
        if (iteration++ % 4) {
            branch(0x1008, HOTLOOP_TAKEN, 0x1014, 3);
        } else {
            branch(0x1008, HOTLOOP_NOT_TAKEN, 0x100c, 3);
            branch(0x1010, HOTLOOP_CALL, 0x2000, 2);
            branch(0x2020, HOTLOOP_RET, 0x1014, 9);
        }
        branch(0x1018, HOTLOOP_TAKEN, 0x1000, 2);
    }

    void catch_up()
    {
        wait(ahead);
        ahead = SC_ZERO_TIME;
    }

    uint32_t transfer(tlm::tlm_command command, uint32_t offset, uint32_t value)
    {
        tlm::tlm_generic_payload payload;
        payload.set_command(command);
        payload.set_address(offset);
        payload.set_data_ptr(reinterpret_cast<unsigned char *>(&value));
        payload.set_data_length(sizeof value);
        payload.set_streaming_width(sizeof value);
        bus->b_transport(payload, ahead);
        if (payload.is_response_error())
            SC_REPORT_ERROR(name(), payload.get_response_string().c_str());
        return value;
    }

    static uint32_t load(void *self, uint32_t offset)
    {
        return static_cast<processor *>(self)->transfer(tlm::TLM_READ_COMMAND, offset, 0);
    }

    static void store(void *self, uint32_t offset, uint32_t value)
    {
        static_cast<processor *>(self)->transfer(tlm::TLM_WRITE_COMMAND, offset, value);
    }
};

void board_run_workload(void *context, unsigned iterations)
{
    while (iterations--)
        static_cast<processor *>(context)->iterate();
}

bool board_irq(void *context)
{
    auto *cpu = static_cast<processor *>(context);
    cpu->catch_up();
    return cpu->irq.read();
}

int sc_main(int argc, char **argv)
{
    const std::string which = argc > 1 ? argv[1] : "";
    const sc_time period(10, SC_NS);
    std::unique_ptr<hotloop::block> block;
    if (which == "model")
        block = std::make_unique<hotloop::model_block>("block", period, nullptr, argv[2]);
    else if (which == "rtl")
        block = std::make_unique<hotloop::rtl_block>("block", period);
    if (!block) {
        std::fputs("usage: platform model [KEYS] | platform rtl\n", stderr);
        return 2;
    }

    processor cpu("cpu", *block, period);
    sc_signal<bool> irq("irq");
    cpu.bus.bind(block->registers);
    cpu.irq(irq);
    block->irq(irq);
    sc_start();
    return cpu.succeeded ? 0 : 1;
}

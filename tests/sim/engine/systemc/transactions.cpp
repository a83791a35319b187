/* Odd transactions for the TLM model. The checks of a payload are those of the RTL's module too. */
#undef NDEBUG
#include <cassert>
#include <cstdio>

#include <hotloop/sc_model.h>
#include <tlm_utils/simple_initiator_socket.h>

#include "hl_block_regs.h"

using namespace sc_core;
using namespace tlm;

struct bench : sc_module {
    SC_HAS_PROCESS(bench);

    hotloop::model_block block{"block", sc_time(10, SC_NS), nullptr,
                               "queue_depth=2,update_cycles=8"};
    tlm_utils::simple_initiator_socket<bench> bus{"bus"};
    sc_signal<bool> irq{"irq"};
    tlm_generic_payload payload;
    uint32_t data[2];
    sc_time delay;

    explicit bench(const sc_module_name &name) : sc_module(name)
    {
        bus.bind(block.registers);
        block.irq(irq);
        SC_THREAD(run);
    }

    tlm_response_status send(tlm_command command, uint64_t address, uint32_t value = 0,
                             unsigned length = 4)
    {
        data[0] = value;
        payload.set_command(command);
        payload.set_address(address);
        payload.set_data_ptr(reinterpret_cast<unsigned char *>(data));
        payload.set_data_length(length);
        bus->b_transport(payload, delay);
        return payload.get_response_status();
    }

    uint32_t read(uint32_t offset)
    {
        assert(send(TLM_READ_COMMAND, offset) == TLM_OK_RESPONSE);
        return data[0];
    }

    void check_refusals()
    {
        assert(send(TLM_READ_COMMAND, 2) == TLM_ADDRESS_ERROR_RESPONSE);
        assert(send(TLM_READ_COMMAND, 1ULL << 32) == TLM_ADDRESS_ERROR_RESPONSE);
        assert(send(TLM_READ_COMMAND, HL_BLOCK_SELECT) == TLM_ADDRESS_ERROR_RESPONSE);
        assert(send(TLM_WRITE_COMMAND, HL_BLOCK_ID) == TLM_ADDRESS_ERROR_RESPONSE);
        assert(send(TLM_WRITE_COMMAND, HL_BLOCK_CONTROL, 1, 1) == TLM_BURST_ERROR_RESPONSE);
        assert(send(TLM_WRITE_COMMAND, HL_BLOCK_CONTROL, 1, 8) == TLM_BURST_ERROR_RESPONSE);
        assert(send(TLM_IGNORE_COMMAND, HL_BLOCK_CONTROL, 1) == TLM_OK_RESPONSE);

        static unsigned char enables[] = {TLM_BYTE_ENABLED, TLM_BYTE_DISABLED};
        payload.set_byte_enable_ptr(enables);
        payload.set_byte_enable_length(2);
        assert(send(TLM_WRITE_COMMAND, HL_BLOCK_CONTROL, 1) == TLM_BYTE_ENABLE_ERROR_RESPONSE);
        payload.set_byte_enable_length(1);
        assert(read(HL_BLOCK_CONTROL) == 0);
    }

    void check_debugger()
    {
        read(HL_BLOCK_CONTROL);
        payload.set_address(HL_BLOCK_ID);
        assert(bus->transport_dbg(payload) == 4 && data[0] == HL_BLOCK_ID_VALUE);
        payload.set_write();
        assert(bus->transport_dbg(payload) == 0);
    }

    // The table takes a path every 80 ns, so only the faster branches can overflow its queue.
    void check_time()
    {
        const hotloop_branch latch = {0x108, HOTLOOP_TAKEN, 0x100, 1, false};
        send(TLM_WRITE_COMMAND, HL_BLOCK_THRESHOLD, 3);
        send(TLM_WRITE_COMMAND, HL_BLOCK_CONTROL,
             HL_BLOCK_CONTROL_ENABLE | HL_BLOCK_CONTROL_INTERRUPT);
        assert(sc_time_stamp() == SC_ZERO_TIME && delay > SC_ZERO_TIME);
        for (int i = 0; i < 20; i++)
            block.retire(latch, sc_time(1000 + 80 * i, SC_NS));
        wait(irq.posedge_event());
        assert(sc_time_stamp() == sc_time(1000 + 80 * 8, SC_NS));
        assert(read(HL_BLOCK_DROPS) == 0);
        for (int i = 0; i < 20; i++)
            block.retire(latch);
        assert(read(HL_BLOCK_DROPS) >= 15);
    }

    void run()
    {
        check_refusals();
        check_debugger();
        check_time();
        std::puts("all held");
    }
};

int sc_main(int, char **)
{
    bench top("top");
    sc_start();
    return 0;
}

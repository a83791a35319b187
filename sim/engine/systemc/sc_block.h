/*
 * <hotloop/sc_block.h>: the block as a SystemC platform sees it, whichever of <hotloop/sc_model.h>
 * and <hotloop/sc_rtl.h> stands behind it.
 */
#ifndef HOTLOOP_SC_BLOCK_H
#define HOTLOOP_SC_BLOCK_H

#include <cstring>
#include <functional>
#include <vector>

#include <systemc>
#include <tlm>
#include <tlm_utils/simple_target_socket.h>

#include "device.h"

namespace hotloop
{

// It is reset once, at time 0. It has no clock port, and costs nothing while it is idle.
class block : public sc_core::sc_module
{
  public:
    // Addresses count from the block's base. A transaction is one aligned 32-bit word.
    tlm_utils::simple_target_socket<block> registers{"registers"};
    sc_core::sc_out<bool> irq{"irq"};

    // The stream port, which is always ready once this is set. It is called with each record's
    // words while CONTROL's bit STREAM is set, and must not wait.
    std::function<void(const std::vector<uint32_t> &)> stream;

    // The processor retires a branch, `delay` from now. It never waits, so any process may call it.
    void retire(const hotloop_branch &branch, const sc_core::sc_time &delay = sc_core::SC_ZERO_TIME)
    {
        if (static_cast<unsigned>(branch.kind) > HOTLOOP_TRAP_RET)
            SC_REPORT_ERROR("/hotloop", "unknown kind of branch");
        else
            take(branch, delay);
    }

  protected:
    const sc_core::sc_time period;

    block(const sc_core::sc_module_name &name, const sc_core::sc_time &clock_period)
        : sc_module(name), period(clock_period)
    {
        if (period.value() < 2)
            SC_REPORT_ERROR("/hotloop", "the clock's period is too short for the time resolution");
        registers.register_b_transport(this, &block::b_transport);
        registers.register_transport_dbg(this, &block::transport_dbg);
    }

    // The first cycle that starts later than this. Cycle n starts at n times the period.
    uint64_t cycle_after(const sc_core::sc_time &delay) const
    {
        return (sc_core::sc_time_stamp() + delay).value() / period.value() + 1;
    }

  private:
    static constexpr uint64_t size = 256; // bytes

    virtual void take(const hotloop_branch &branch, const sc_core::sc_time &delay) = 0;

    // False if the block refuses.
    virtual bool access(bool writes, uint32_t offset, uint32_t &value, sc_core::sc_time &delay) = 0;

    // Reads in no time, if that can be done.
    virtual bool peek(uint32_t /* offset */, uint32_t & /* value */)
    {
        return false;
    }

    static bool has_all_bytes(const tlm::tlm_generic_payload &payload)
    {
        const unsigned char *enables = payload.get_byte_enable_ptr();
        for (unsigned i = 0; enables && i < payload.get_byte_enable_length() && i < 4; i++)
            if (enables[i] != TLM_BYTE_ENABLED)
                return false;
        return true;
    }

    tlm::tlm_response_status serve(tlm::tlm_generic_payload &payload, sc_core::sc_time &delay)
    {
        uint32_t value = 0;
        if (payload.get_address() >= size || payload.get_address() % sizeof value)
            return tlm::TLM_ADDRESS_ERROR_RESPONSE;
        unsigned width = payload.get_streaming_width(); // many initiators leave it 0
        if (payload.get_data_length() != sizeof value || (width && width < sizeof value))
            return tlm::TLM_BURST_ERROR_RESPONSE;
        if (!has_all_bytes(payload))
            return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
        if (!payload.is_read() && !payload.is_write())
            return tlm::TLM_OK_RESPONSE;
        if (payload.is_write())
            std::memcpy(&value, payload.get_data_ptr(), sizeof value);
        if (!access(payload.is_write(), static_cast<uint32_t>(payload.get_address()), value, delay))
            return tlm::TLM_ADDRESS_ERROR_RESPONSE;
        if (payload.is_read())
            std::memcpy(payload.get_data_ptr(), &value, sizeof value);
        return tlm::TLM_OK_RESPONSE;
    }

    void b_transport(tlm::tlm_generic_payload &payload, sc_core::sc_time &delay)
    {
        payload.set_response_status(serve(payload, delay));
    }

    unsigned transport_dbg(tlm::tlm_generic_payload &payload)
    {
        uint32_t value;
        if (!payload.is_read() || payload.get_data_length() < sizeof value ||
            payload.get_address() >= size ||
            !peek(static_cast<uint32_t>(payload.get_address()), value))
            return 0;
        std::memcpy(payload.get_data_ptr(), &value, sizeof value);
        return sizeof value;
    }
};

} // namespace hotloop

#endif

/* <hotloop/sc_model.h>: the C model as a loosely timed TLM-2.0 target. Link -lhotloop-device. */
#ifndef HOTLOOP_SC_MODEL_H
#define HOTLOOP_SC_MODEL_H

#include <memory>

#include "sc_block.h"

namespace hotloop
{

// Each call has its whole effect at once. None waits; an access only adds to its delay.
class model_block : public block
{
  public:
    SC_HAS_PROCESS(model_block);

    // The last five are those of hotloop_device_create and hotloop_device_set_features.
    model_block(const sc_core::sc_module_name &name, const sc_core::sc_time &clock_period,
                const char *preset = nullptr, const char *keys = nullptr, unsigned pc_bits = 32,
                unsigned hot_depth = 0, bool multitasking = false)
        : block(name, clock_period)
    {
        char why[256];
        device.reset(hotloop_device_create(preset, keys, pc_bits, why, sizeof why));
        if (!device)
            SC_REPORT_ERROR("/hotloop", why);
        else if (!hotloop_device_set_features(device.get(), hot_depth, multitasking))
            SC_REPORT_ERROR("/hotloop", "hot_depth is too great");
        SC_METHOD(drive_irq);
        sensitive << irq_changed;
    }

  private:
    static constexpr int access_cycles = 6; // about what the RTL takes

    std::unique_ptr<hotloop_device, decltype(&hotloop_device_free)> device{nullptr,
                                                                           hotloop_device_free};
    bool irq_level = false;
    sc_core::sc_event irq_changed;

    // A signal may have only one writer, so callers' processes leave it to this one.
    void drive_irq()
    {
        irq.write(irq_level);
    }

    void follow_outputs(const sc_core::sc_time &delay)
    {
        uint32_t words[HOTLOOP_MAX_RECORD_WORDS];
        for (size_t count; stream && (count = hotloop_device_stream(device.get(), words));)
            stream({words, words + count});
        if (irq_level == hotloop_device_irq(device.get()))
            return;
        irq_level = !irq_level;
        irq_changed.notify(delay);
    }

    void take(const hotloop_branch &branch, const sc_core::sc_time &delay) override
    {
        if (!hotloop_device_retire(device.get(), &branch, cycle_after(delay)))
            SC_REPORT_ERROR("/hotloop", "out of memory");
        follow_outputs(delay);
    }

    bool access(bool writes, uint32_t offset, uint32_t &value, sc_core::sc_time &delay) override
    {
        bool allowed = writes ? hotloop_device_write(device.get(), offset, value)
                              : hotloop_device_read(device.get(), offset, &value);
        follow_outputs(delay);
        delay += access_cycles * period;
        return allowed;
    }

    bool peek(uint32_t offset, uint32_t &value) override
    {
        return hotloop_device_read(device.get(), offset, &value);
    }
};

} // namespace hotloop

#endif

/*
 * A SystemC platform of the Verilated block and one initiator, which takes requests from the
 * socket on standard input. It is compiled when a configuration is first asked for, not by make.
 */
#include <sys/wait.h>
#include <unistd.h>

#include <tlm_utils/simple_initiator_socket.h>

#include "harness.h"
#include "protocol.h"
#include "sc_rtl.h"

namespace
{

using sc_core::sc_time;

// Nothing is left to do once hotloop has gone, and a saved copy must not run destructors.
void receive(void *data, size_t size)
{
    for (ssize_t got; size; size -= got, data = static_cast<char *>(data) + got)
        if ((got = read(STDIN_FILENO, data, size)) <= 0)
            _exit(EXIT_SUCCESS);
}

struct platform : sc_core::sc_module {
    SC_HAS_PROCESS(platform);

    const sc_time period{1, sc_core::SC_NS};
    hotloop::rtl_block block{"block", period};
    tlm_utils::simple_initiator_socket<platform> socket{"socket"};
    sc_core::sc_signal<bool> irq{"irq"};

    std::vector<hl_harness_branch> branches;
    std::deque<uint32_t> streamed; // what DMA has stored, and hotloop has not yet asked for
    uint64_t latest = 0;           // the cycle of the latest branch, as branches count them
    uint64_t latest_own = 0;       // and as the block does

    explicit platform(const sc_core::sc_module_name &name) : sc_module(name)
    {
        socket.bind(block.registers);
        block.irq(irq);
        block.stream = [this](const std::vector<uint32_t> &record) {
            streamed.insert(streamed.end(), record.begin(), record.end());
        };
        SC_THREAD(serve);
    }

    sc_time cycles(uint64_t count) const
    {
        return sc_time::from_value(count * period.value());
    }

    // Branches keep their distance from each other, but for the time that other requests take.
    void feed(uint32_t count)
    {
        branches.resize(count);
        receive(branches.data(), count * sizeof branches[0]);
        if (!count)
            return;
        for (const hl_harness_branch &b : branches)
            if (!b.is_lost)
                block.retire({b.pc, static_cast<hotloop_kind>(b.kind), b.next, b.insns, b.flush},
                             cycles(b.cycle - latest));
        wait(cycles(branches.back().cycle - latest));
        latest = branches.back().cycle;
        latest_own = sc_core::sc_time_stamp().value() / period.value() + 1;
    }

    void answer(bool allowed, uint32_t value = 0)
    {
        uint64_t busy = std::max(block.last_busy_cycle(), latest_own);
        hl_platform_reply reply = {latest ? busy - latest_own + latest : 0, value, !allowed,
                                   irq.read()};
        if (write(STDIN_FILENO, &reply, sizeof reply) != sizeof reply)
            _exit(EXIT_SUCCESS);
    }

    void transfer(tlm::tlm_command command, hl_platform_request request)
    {
        tlm::tlm_generic_payload payload;
        sc_time delay;
        payload.set_command(command);
        payload.set_address(request.offset);
        payload.set_data_ptr(reinterpret_cast<unsigned char *>(&request.value));
        payload.set_data_length(sizeof request.value);
        socket->b_transport(payload, delay);
        answer(payload.is_response_ok(), request.value);
    }

    // The kernel cannot be wound back, but a process can be copied: the copy serves until it is
    // told to restore. SystemC's processes are coroutines of one thread, so they all come along.
    void save()
    {
        pid_t copy = fork();
        int status = 0;
        if (copy > 0 && (waitpid(copy, &status, 0) != copy || status != 0))
            _exit(EXIT_FAILURE);
        answer(copy >= 0);
    }

    void serve()
    {
        answer(true);
        for (hl_platform_request request;;) {
            receive(&request, sizeof request);
            switch (request.kind) {
            case HL_REQUEST_BRANCHES:
                feed(request.value);
                break;
            case HL_REQUEST_READ:
                transfer(tlm::TLM_READ_COMMAND, request);
                break;
            case HL_REQUEST_WRITE:
                transfer(tlm::TLM_WRITE_COMMAND, request);
                break;
            case HL_REQUEST_WAIT:
                wait(cycles(request.value));
                answer(true);
                break;
            case HL_REQUEST_STREAM:
                answer(!streamed.empty(), streamed.empty() ? 0 : streamed.front());
                if (!streamed.empty())
                    streamed.pop_front();
                break;
            case HL_REQUEST_SAVE:
                save();
                break;
            default:
                _exit(EXIT_SUCCESS);
            }
        }
    }
};

} // namespace

// As in the plain harness, registers and RAMs start as noise.
extern "C" __attribute__((visibility("default"))) int sc_main(int, char **)
{
    VerilatedContext *context = Verilated::threadContextp();
    context->threads(1);
    context->randReset(2);
    context->randSeed(1);
    platform top{"top"};
    sc_core::sc_start();
    return EXIT_FAILURE; // the kernel ran out of events
}

// Clocks a testbench until it is done. That is quicker to build and to run than a clock in Verilog.
#include "Vtb.h"

int main(int argc, char **argv)
{
    VerilatedContext context;
    context.commandArgs(argc, argv);
    Vtb tb(&context);
    do {
        tb.clk_i = 0;
        tb.eval();
        tb.clk_i = 1;
        tb.eval();
    } while (!tb.done_o && !context.gotFinish());
    tb.final();
    return tb.failed_o;
}

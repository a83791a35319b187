// The address-range filter: says whether a branch may reach the detector. Combinational.
//
// It holds back conditional branches and jumps whose own address is outside the range. Calls,
// returns and traps always pass, so that a path in the range survives a call to code outside it.
module hl_range #(
  parameter int PcBits = 32
) (
  input  logic              range_on_i,  // apply the range; if low, every branch passes
  input  logic [PcBits-1:0] first_i,     // the lowest address in the range
  input  logic [PcBits-1:0] last_i,      // the highest
  input  hl_pkg::branch_t   branch_i,
  output logic              passes_o     // does not depend on branch_i.valid
);
  logic [PcBits-1:0] pc;
  logic              unused_branch;  // all but the kind and pc

  assign pc            = PcBits'(branch_i.pc);
  assign unused_branch = ^branch_i;

  // A carry chain compares two numbers without LUTs once one of them is inverted. Both comparisons
  // invert pc, so that they share the inverters.
  logic below;      // pc < first_i
  logic not_above;  // pc <= last_i

  assign below     = 1'(({1'b0, first_i} + {1'b0, ~pc}) >> PcBits);
  assign not_above = 1'(({1'b0, last_i} + {1'b0, ~pc} + 1'b1) >> PcBits);
  assign passes_o  = !range_on_i || branch_i.kind > hl_pkg::KindIjump || (!below && not_above);
endmodule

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
  input  logic [3:0]        kind_i,      // the branch's kind
  input  logic [PcBits-1:0] pc_i,        // its address
  output logic              passes_o
);
  // A carry chain compares two numbers without LUTs once one of them is inverted. Both comparisons
  // invert pc_i, so that they share the inverters.
  logic below;      // pc_i < first_i
  logic not_above;  // pc_i <= last_i

  assign below     = 1'(({1'b0, first_i} + {1'b0, ~pc_i}) >> PcBits);
  assign not_above = 1'(({1'b0, last_i} + {1'b0, ~pc_i} + 1'b1) >> PcBits);
  assign passes_o  = !range_on_i || kind_i > hl_pkg::KindIjump || (!below && not_above);
endmodule

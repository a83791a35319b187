// The address-range filter. Combinational.
//
// It holds back only the branches that stay in their frame. Calls, returns and traps always pass,
// so that a path in the range survives a call to code outside it.
module hl_range #(
  parameter int PcBits = 32
) (
  input  logic              ranged_i,
  input  logic [PcBits-1:0] first_i,
  input  logic [PcBits-1:0] last_i,
  input  logic [3:0]        kind_i,
  input  logic [PcBits-1:0] pc_i,
  output logic              passes_o
);
  // A carry chain compares for free once one side is inverted. So written, both share that side.
  logic below, not_above;

  assign below     = 1'(({1'b0, first_i} + {1'b0, ~pc_i}) >> PcBits);
  assign not_above = 1'(({1'b0, last_i} + {1'b0, ~pc_i} + 1'b1) >> PcBits);
  assign passes_o  = !ranged_i || kind_i > hl_pkg::KindIjump || (!below && not_above);
endmodule

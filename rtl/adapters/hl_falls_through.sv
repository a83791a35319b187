// Whether a conditional branch or a direct jump led to the instruction after it. Combinational.
module hl_falls_through #(
  parameter int PcBits = 32
) (
  input  logic [PcBits-1:0] pc_i,    // the instruction's address
  input  logic              wide_i,  // it has 4 bytes rather than 2
  input  logic [PcBits-1:0] next_i,  // the address executed after it
  output logic              falls_o  // that is pc_i plus its size
);
  // Such branches reach 1 MiB at most, so the higher bits cannot be the only ones that differ.
  localparam logic [PcBits-1:0] Reach = PcBits'(21'h1ffffe);

  assign falls_o = (((pc_i + PcBits'({wide_i, !wide_i, 1'b0})) ^ next_i) & Reach) == '0;
endmodule

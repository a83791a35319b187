// Whether an instruction was followed by the one after it in memory. Combinational.
module hl_falls_through #(
  parameter int PcBits = 32
) (
  input  logic [PcBits-1:0] pc_i,
  input  logic              wide_i,  // 4 bytes rather than 2
  input  logic [PcBits-1:0] next_i,
  output logic              falls_o  // right for conditional branches and direct jumps
);
  // Checking a sum needs no adder: if it is right so far, the bits themselves show each carry.
  logic [PcBits-1:0] size, carries, wrong;

  assign size    = PcBits'({wide_i, !wide_i, 1'b0});
  assign carries = ((pc_i & size) | ((pc_i | size) & ~next_i)) << 1;
  assign wrong   = pc_i ^ size ^ next_i ^ carries;

  // Those reach 1 MiB at most, so the higher bits cannot be the only ones that are wrong.
  assign falls_o = (wrong & PcBits'(21'h1ffffe)) == '0;
endmodule

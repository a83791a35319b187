// Says whether two words are equal. Combinational.
//
// A LUT4 compares two bits of each. Those results are kept: otherwise synthesis regroups the terms
// of a wide comparison, and takes half as many LUTs again.
module hl_equal #(
  parameter int Width = 8
) (
  input  logic [Width-1:0] a_i,
  input  logic [Width-1:0] b_i,
  output logic             equal_o
);
  localparam int Pairs = (Width + 1) / 2;

  logic [2*Pairs-1:0]          differs;  // by bit
  (* keep *) logic [Pairs-1:0] same;     // by pair of bits

  for (genvar i = 0; i < Pairs; i++) begin : g_pair
    assign same[i] = differs[2*i+:2] == '0;
  end

  assign differs = (2 * Pairs)'({a_i ^ b_i});
  assign equal_o = &same;
endmodule

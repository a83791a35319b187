// What the trace knows about a branch and the hardware does not. It is bound into the detector for
// waveforms only, and tracer.cpp sets its variables.
// It also takes the ports apart into lanes, for the save file to show.
module hl_notes #(
  parameter int Lanes = 1
) (
  input logic [Lanes*4-1:0]  branch_kind_i,
  input logic [Lanes*64-1:0] branch_pc_i,
  input logic [Lanes*64-1:0] branch_next_i
);
  logic [63:0] branch  /*verilator public_flat_rw*/;  // its number in the trace
  logic [31:0] thread  /*verilator public_flat_rw*/;
  logic [31:0] func    /*verilator public_flat_rw*/;  // a number that the filters name

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    wire [3:0]  kind = branch_kind_i[i*4+:4];
    wire [63:0] pc   = branch_pc_i[i*64+:64];
    wire [63:0] next = branch_next_i[i*64+:64];
  end
endmodule

bind hl_detector hl_notes #(RetireWidth) u_notes (.*);

// The filter by privilege mode: says whether a branch may reach the detector. Traps and their returns
// always pass, so that a path survives a visit to a mode that is ignored.
//
// mode_i comes with the instructions at the trace port. An adapter gives out a branch 1 cycle after
// a later slot, and before it has let go of the branch's instruction. So with Held, the branch's
// mode is that of the latest instruction before that slot. Without an adapter, it is combinational.
module hl_mode_filter #(
  parameter int RetireWidth = 1,
  parameter bit Held        = 1
) (
  input  logic                     clk_i,
  input  logic [3:0]               ignored_i,  // a bit for each mode
  input  logic [RetireWidth-1:0]   arrives_i,  // the lane of the trace port has an instruction
  input  logic [RetireWidth*2-1:0] mode_i,     // its mode
  input  logic [RetireWidth*4-1:0] kind_i,     // of the branch in each of the adapter's lanes
  output logic [RetireWidth-1:0]   passes_o
);
  logic [1:0]               latest_q;  // the mode of the latest instruction
  logic [1:0]               latest;
  logic [RetireWidth*2-1:0] before_q;  // by lane: the same, before the previous cycle's slot
  logic [RetireWidth*2-1:0] before_d;

  always_comb begin
    latest = latest_q;
    for (int i = 0; i < RetireWidth; i++) begin
      before_d[2*i+:2] = latest;
      if (arrives_i[i]) latest = mode_i[2*i+:2];
    end
  end

  always_ff @(posedge clk_i) {latest_q, before_q} <= {latest, before_d};

  for (genvar i = 0; i < RetireWidth; i++) begin : g_lane
    logic [1:0] mode;
    assign mode        = Held ? before_q[2*i+:2] : mode_i[2*i+:2];
    assign passes_o[i] = kind_i[4*i+:4] >= hl_pkg::KindTrap || !ignored_i[mode];
  end
endmodule

// Says what the table does in each cycle.
//
//   reset --> sweep (clear) --> replay --> run --overflow--> sweep (halve) --> replay --> run
//
// A sweep reads a set in each cycle and writes it back in the next, so it takes Sets + 1 cycles.
// The replay takes 3: one for each path that was in the pipeline.
module hl_sequencer #(
  parameter  int Sets         = 64,
  parameter  int UpdateCycles = 1,
  localparam int SetBits      = Sets > 1 ? $clog2(Sets) : 1
) (
  input  logic               clk_i,
  input  logic               rst_ni,
  input  logic               taken_i,    // a path enters the table
  input  logic               halve_i,
  output logic               running_o,  // neither sweeping nor replaying
  output logic               rested_o,   // UpdateCycles of running have passed since taken_i
  output logic               matching_o, // the match stage holds what was read since the sweep
  output logic               stale_o,    // the update stage does not
  output logic               sweeping_o,
  output logic               clearing_o,
  output logic [SetBits-1:0] sweep_read_set_o,
  output logic               sweep_write_o,
  output logic [SetBits-1:0] sweep_write_set_o,
  output logic               halved_o    // the last cycle of a halving
);
  localparam int RestBits = $clog2(UpdateCycles + 1);

  logic                last_q;    // the last cycle of a sweep
  logic [2:0]          replay_q;  // all set during a sweep; then one bit fewer in each cycle
  logic [RestBits-1:0] rest_q;
  logic                reading;

  assign reading    = sweeping_o && !last_q;
  assign running_o  = !replay_q[0];
  assign stale_o    = replay_q[1];
  assign matching_o = !replay_q[2];
  assign rested_o   = UpdateCycles == 1 || rest_q == '0;
  assign halved_o   = last_q && !clearing_o;

  always_ff @(posedge clk_i) begin
    sweeping_o        <= halve_i || reading;
    replay_q          <= halve_i || sweeping_o ? '1 : replay_q >> 1;
    last_q            <= reading && sweep_read_set_o == SetBits'(Sets - 1);
    sweep_read_set_o  <= reading && Sets > 1 ? sweep_read_set_o + 1'b1 : '0;
    sweep_write_o     <= reading;
    sweep_write_set_o <= sweep_read_set_o;
    if (last_q) clearing_o <= 1'b0;

    if (taken_i) rest_q <= RestBits'(UpdateCycles - 1);
    else if (running_o && !rested_o) rest_q <= rest_q - 1'b1;

    if (!rst_ni) begin
      {sweeping_o, clearing_o, replay_q} <= '1;
      {last_q, sweep_read_set_o, sweep_write_o, rest_q} <= '0;
    end
  end

`ifdef FORMAL
  always @(posedge clk_i) begin
    if ($initstate) assume (!rst_ni);
    else begin
      assert (sweeping_o ? replay_q == '1 : !clearing_o && !last_q && !sweep_write_o);
      assert ((replay_q & (replay_q + 1'b1)) == '0);
    end
  end
`endif
endmodule

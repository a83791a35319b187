// The table's state machine. A sweep starts in the cycle after halve_i or reset; there is no
// handshake.
//
//   reset --> sweep (clear) --> replay --> run --halve_i--> sweep (halve) --> replay --> run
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
  input  logic               taken_i,            // a path enters the table
  input  logic               halve_i,            // start a sweep that halves the counters
  output logic               running_o,          // neither sweeping nor replaying
  output logic               interval_over_o,    // it has run for UpdateCycles since taken_i
  output logic               matching_o,         // the match stage's data was read after the sweep
  output logic               stale_o,            // the update stage's data was not
  output logic               sweeping_o,         // a sweep is under way
  output logic               clearing_o,         // it is the one after reset, which clears
  output logic [SetBits-1:0] sweep_read_set_o,   // the set that it reads in this cycle
  output logic               sweep_write_o,      // it writes a set back in this cycle
  output logic [SetBits-1:0] sweep_write_set_o,  // which set
  output logic               halved_o            // this is the last cycle of a halving
);
  localparam int IntervalBits = $clog2(UpdateCycles + 1);

  logic                    last_q;      // this is the last cycle of a sweep
  logic [2:0]              replay_q;    // 111 in a sweep; 111, 011, 001 in the replay; else 0
  logic [IntervalBits-1:0] interval_q;  // cycles left before the next path may enter
  logic                    reading;     // the sweep reads a set in this cycle

  assign reading         = sweeping_o && !last_q;
  assign running_o       = !replay_q[0];
  assign stale_o         = replay_q[1];
  assign matching_o      = !replay_q[2];
  assign interval_over_o = UpdateCycles == 1 || interval_q == '0;
  assign halved_o        = last_q && !clearing_o;

  always_ff @(posedge clk_i) begin
    sweeping_o        <= halve_i || reading;
    replay_q          <= halve_i || sweeping_o ? '1 : replay_q >> 1;
    last_q            <= reading && sweep_read_set_o == SetBits'(Sets - 1);
    sweep_read_set_o  <= reading && Sets > 1 ? sweep_read_set_o + 1'b1 : '0;
    sweep_write_o     <= reading;
    sweep_write_set_o <= sweep_read_set_o;
    if (last_q) clearing_o <= 1'b0;

    if (taken_i) interval_q <= IntervalBits'(UpdateCycles - 1);
    else if (running_o && !interval_over_o) interval_q <= interval_q - 1'b1;

    if (!rst_ni) begin
      {sweeping_o, clearing_o, replay_q} <= '1;
      {last_q, sweep_read_set_o, sweep_write_o, interval_q} <= '0;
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

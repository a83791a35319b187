// Starts a halving of all counters after every Period paths. It has no handshake, and runs in step
// with hl_table's pipeline.
//
// The first path after each period carries a flag, `due`, through the stages. In the update stage
// the flag starts a halving, just as an overflow would, and is cleared. The path is then counted in
// the replay.
module hl_ageing #(
  parameter int Period = 1000  // 1 or more
) (
  input  logic clk_i,
  input  logic rst_ni,
  input  logic taken_i,      // a path enters the table
  input  logic running_i,    // the table is neither sweeping nor replaying
  input  logic sweeping_i,   // it is sweeping, so the stages stand still
  input  logic stale_i,      // the path in the update stage must wait for its replay
  output logic match_due_o,  // the path in the match stage has the flag
  output logic ages_o,       // the path in the update stage has it: halve the counters now
  output logic aged_o        // the sweep under way was started by ages_o
);
  localparam int Bits = $clog2(Period) + 1;

  logic [Bits-1:0] left_q;        // paths before the next flag, less one; its sign is `due`
  logic            due;           // the next path to enter gets the flag
  logic            update_due_q;  // the path in the update stage has the flag
  logic            done_due_q;    // the path in the done stage still has it

  assign due    = left_q[Bits-1];
  assign ages_o = update_due_q && !stale_i;

  always_ff @(posedge clk_i) begin
    if (taken_i) left_q <= due ? Bits'(Period - 2) : left_q - 1'b1;
    if (!sweeping_i) begin
      match_due_o  <= running_i ? taken_i && due : done_due_q;
      update_due_q <= match_due_o;
      done_due_q   <= update_due_q && stale_i;
      aged_o       <= ages_o;
    end
    if (!rst_ni) begin
      left_q <= Bits'(Period - 1);
      {match_due_o, update_due_q, done_due_q} <= '0;
    end
  end
endmodule

// Marks the first path after each Period, and follows that mark round the table's ring. A marked
// path halves the counters before it is tried, just as if it had overflowed one, and loses its mark.
module hl_ageing #(
  parameter int Period = 1000  // 1 or more
) (
  input  logic clk_i,
  input  logic rst_ni,
  input  logic taken_i,
  input  logic running_i,
  input  logic sweeping_i,
  input  logic stale_i,
  output logic match_due_o,  // the path in the match stage is marked
  output logic ages_o,       // the path in the update stage is: the counters halve now
  output logic aged_o        // that is the reason for the sweep under way
);
  localparam int Bits = $clog2(Period) + 1;

  // Paths to come before the next mark, less one. Its sign saves a comparison.
  logic [Bits-1:0] left_q;
  logic due, update_due_q, done_due_q;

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

// Says when an update takes an estimate from below 2^threshold to that or more. Latency 1 cycle;
// a new threshold or scale takes 2 cycles to apply.
module hl_alarm #(
  parameter int CounterBits = 16
) (
  input  logic                   clk_i,
  input  logic [5:0]             threshold_i,
  input  logic [4:0]             scale_i,
  input  logic                   updated_i,
  input  logic [CounterBits-1:0] old_count_i,
  input  logic [CounterBits-1:0] new_count_i,
  output logic                   hot_o
);
  logic signed [6:0] lowest_q;
  logic [CounterBits-1:0] high_q;  // the bits of a count that are each worth the threshold or more

  always_ff @(posedge clk_i) begin
    lowest_q <= 7'(threshold_i) - 7'(scale_i);
    for (int i = 0; i < CounterBits; i++) high_q[i] <= lowest_q <= $signed(7'(i));
    hot_o <= updated_i && (old_count_i & high_q) == '0 && (new_count_i & high_q) != '0;
  end
endmodule

// Shows a value as it was when it was last valid. Between paths, the table's wires carry values
// that mean nothing and would clutter the waveform. Combinational while valid_i is high. It is bound
// in for waveforms only.
module hl_held #(
  parameter int Width = 1
) (
  input  logic             clk_i,
  input  logic             valid_i,
  input  logic [Width-1:0] value_i,
  output logic [Width-1:0] value_o
);
  logic [Width-1:0] value_q;  // the last valid value

  assign value_o = valid_i ? value_i : value_q;
  always_ff @(posedge clk_i) value_q <= value_o;
endmodule

bind hl_table hl_held #(KeyBits) u_held_key (
  .clk_i, .valid_i(path_valid_i && path_ready_o), .value_i(path_key_i), .value_o()
);
bind hl_table hl_held #(StepBits) u_held_weight (
  .clk_i, .valid_i(path_valid_i && path_ready_o), .value_i(path_weight_i), .value_o()
);
bind hl_way hl_held #(SetBits) u_held_set (
  .clk_i, .valid_i(adds_i), .value_i(write_set_i), .value_o()
);
bind hl_way hl_held #(CounterBits) u_held_count (
  .clk_i, .valid_i(adds_i), .value_i(count_o), .value_o()
);
bind hl_way hl_held u_held_hit (.clk_i, .valid_i(adds_i), .value_i(hit_o), .value_o());

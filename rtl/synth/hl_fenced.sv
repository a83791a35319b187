// The detector between registers, for measuring its speed. Inputs are shifted in from one pin and
// outputs are folded into another, so any package has pins enough and no logic can be dropped.
module hl_fenced (
  input  logic clk_i,
  input  logic data_i,
  output logic data_o
);
  logic rst_nq, flush_q, branch_valid_q, read_valid_q;
  logic [3:0] kind_q;
  logic [31:0] pc_q, next_q;
  logic [5:0] set_q;
  logic [1:0] way_q;
  logic [68:0] outputs, folded_q;

  always_ff @(posedge clk_i) begin
    {rst_nq, flush_q, branch_valid_q, read_valid_q, kind_q, pc_q, next_q, set_q, way_q} <=
        {flush_q, branch_valid_q, read_valid_q, kind_q, pc_q, next_q, set_q, way_q, data_i};
    folded_q <= (folded_q << 1) ^ outputs;
  end

  assign data_o = folded_q[68];

  hl_detector u_detector (
    .clk_i, .rst_ni(rst_nq), .flush_i(flush_q), .branch_valid_i(branch_valid_q),
    .branch_kind_i(kind_q), .branch_pc_i(pc_q), .branch_next_i(next_q), .branch_insns_i(pc_q),
    .read_valid_i(read_valid_q), .read_set_i(set_q), .read_way_i(way_q),
    .entry_head_o(outputs[23:0]), .entry_signature_o(outputs[39:24]),
    .entry_count_o(outputs[55:40]), .scale_o(outputs[60:56]), .entry_folded_o(outputs[61]),
    .entry_valid_o(outputs[62]), .read_ready_o(outputs[63]), .dropped_o(outputs[64]),
    .idle_o(outputs[65]), .clear_i(next_q[7]), .threshold_i(next_q[5:0]), .hot_o(outputs[66]),
    .formed_o(outputs[67]), .clearing_o(outputs[68])
  );
endmodule

// Gives two detectors the same random branches and expects the same table from both.
//
// The first is the RTL, which is read only at the end. The second is module `Twin`, whose entries
// are read at random times, so its paths reach the table in other cycles. Twin may be the RTL
// again, or what Yosys made of it. Both must have the parameters below, and a queue that never
// fills.
module hl_twins_tb;
  localparam int Sets = 8, Ways = 4, Branches = 20000;

  logic clk = 0, rst_n = 0, flush = 0, valid = 0;
  logic [3:0] kind = 0;
  logic [31:0] pc = 0, next = 0, insns = 0;
  logic [1:0] read = 0, idle, dropped, answered;
  logic [2:0] set = 0;
  logic [1:0] way = 0;
  logic [46:0] entry[2];  // {folded, signature, head, count}
  logic [4:0] scale[2];

  `define PORTS(n) \
    .clk_i(clk), .rst_ni(rst_n), .flush_i(flush), .branch_valid_i(valid), .branch_kind_i(kind), \
    .branch_pc_i(pc), .branch_next_i(next), .branch_insns_i(insns), .read_valid_i(read[n]), \
    .read_ready_o(), .read_set_i(set), .read_way_i(way), .entry_valid_o(answered[n]), \
    .entry_folded_o(entry[n][46]), .entry_signature_o(entry[n][45:30]), \
    .entry_head_o(entry[n][29:6]), .entry_count_o(entry[n][5:0]), .scale_o(scale[n]), \
    .clear_i(1'b0), .clearing_o(), .threshold_i(6'd0), .hot_o(), .formed_o(), \
    .dropped_o(dropped[n]), .idle_o(idle[n]), .record_valid_o(), .record_ready_i(1'b0), \
    .record_o(), .record_lost_o(), .filling_o(), .hot_valid_o(), .hot_ready_i(1'b0), \
    .hot_head_o(), .hot_signature_o(), .hot_folded_o(), .hot_set_o(), .hot_way_o(), .hot_lost_o(), \
    .forget_valid_i(1'b0), .forget_ready_o()

  hl_detector #(
    .Entries(Sets * Ways), .Ways(Ways), .CounterBits(6), .Weight(`WEIGHT), .StackDepth(5)
  ) u_plain (`PORTS(0));
  Twin u_twin (`PORTS(1));

  task automatic tick;
    #1 clk = 1;
    #1 clk = 0;
    if (rst_n && dropped != 0) $fatal(1, "a path was dropped");
  endtask

  task automatic settle;
    {valid, flush, read} = '0;
    do tick(); while (idle != 2'b11);
  endtask

  // Few addresses, so that paths repeat and about a third of the returns match their call.
  task automatic random_cycle;
    valid = $urandom_range(3) != 0;
    flush = $urandom_range(499) == 0;
    if ($urandom_range(2) == 0) begin
      kind  = $urandom_range(3) == 0 ? 4'($urandom_range(8)) : 4'($urandom_range(1));
      pc    = 32'h80fff0 + 4 * $urandom_range(9);
      next  = 32'h80fff0 + 4 * $urandom_range(9);
      insns = $urandom_range(9, 1);
    end
    read[1]    = $urandom_range(4) == 0;
    {set, way} = 5'($urandom);
    tick();
  endtask

  initial begin
    int used = 0;
    repeat (3) tick();
    rst_n = 1;
    settle();
    repeat (Branches) random_cycle();
    settle();
    for (int place = 0; place < Sets * Ways; place++) begin
      {read, set, way} = {2'b11, 5'(place)};
      tick();
      read = 0;
      tick();
      if (answered != 2'b11) $fatal(1, "entry %0d did not come 2 cycles after its request", place);
      if (entry[0] != entry[1]) $fatal(1, "entry %0d: %h and %h", place, entry[0], entry[1]);
      if (entry[0][5:0] != 0) used++;
    end
    if (scale[0] != scale[1]) $fatal(1, "scales %0d and %0d", scale[0], scale[1]);
    if (scale[0] < 2 || used < Sets * Ways / 2) $fatal(1, "too little happened to show anything");
    $display("same tables");
    $finish;
  end
endmodule

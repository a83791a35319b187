// Replays branches.hex into a netlist of hl_detector, with every lane full, and prints its table.
// Plain Verilog, for Icarus. Any output that is X or Z when it should mean something ends the run.
//
// The first half of the branches goes in twice, with a one-cycle clear in between.
module hl_netlist_tb;
  parameter SETS = 64, WAYS = 4, BRANCHES = 1, THRESHOLD = 0, LANES = 1;
  localparam DROPS = LANES > 1 ? 2 * LANES : 1;

  reg clk = 0, rst_n = 0, clear = 0, read = 0;
  reg [99:0] branches[0:BRANCHES-1];  // {kind, pc, next, insns}
  reg [LANES-1:0] valid = 0;
  reg [4*LANES-1:0] kind;
  reg [32*LANES-1:0] pc, next, insns;
  reg [31:0] set, way;
  wire [63:0] head, signature, count;
  wire [4:0] scale;
  wire [LANES-1:0] formed;
  wire [DROPS-1:0] dropped;
  wire folded, answered, ready, hot, clearing, idle;
  integer cycles, drops, alarms, i, lane;

  hl_detector u_detector (
    .clk_i(clk), .rst_ni(rst_n), .flush_i(1'b0), .clear_i(clear), .clearing_o(clearing),
    .branch_valid_i(valid), .branch_kind_i(kind), .branch_pc_i(pc),
    .branch_next_i(next), .branch_insns_i(insns), .read_valid_i(read),
    .read_ready_o(ready), .read_set_i(set), .read_way_i(way), .entry_valid_o(answered),
    .entry_head_o(head), .entry_signature_o(signature), .entry_folded_o(folded),
    .entry_count_o(count), .scale_o(scale), .threshold_i(THRESHOLD[5:0]), .hot_o(hot),
    .formed_o(formed), .dropped_o(dropped), .idle_o(idle)
  );

  task tick;
    begin
      #1 clk = 1;
      #1 clk = 0;
      cycles = cycles + 1;
      for (lane = 0; lane < DROPS; lane = lane + 1) drops = drops + dropped[lane];
      alarms = alarms + hot;
      if (rst_n && ^{answered, ready, hot, formed, dropped, clearing, idle, scale} === 1'bx)
        $fatal(1, "an output is unknown at time %0t", $time);
    end
  endtask

  task replay(input integer length);
    begin
      while (clearing) tick;
      while (!idle) tick;
      {cycles, drops, alarms} = 0;
      for (i = 0; i < length; i = i + LANES) begin
        for (lane = 0; lane < LANES; lane = lane + 1) begin
          valid[lane] = i + lane < length;
          {kind[4*lane+:4], pc[32*lane+:32], next[32*lane+:32], insns[32*lane+:32]} =
              branches[i+lane];
        end
        tick;
      end
      valid = 0;
    end
  endtask

  initial begin
    $readmemh("branches.hex", branches);
    repeat (3) tick;
    rst_n = 1;
    replay(BRANCHES / 2);
    clear = 1;
    tick;
    clear = 0;
    if (!clearing) $fatal(1, "clear_i did not raise clearing_o");
    replay(BRANCHES);
    while (!idle) tick;
    $display("cycles %0d\ndropped %0d\nscale %0d", cycles, drops, scale);
    for (i = 0; i < SETS * WAYS; i = i + 1) begin
      read = 1;
      set  = i / WAYS;
      way  = i % WAYS;
      tick;
      read = 0;
      tick;
      if (!answered) $fatal(1, "entry %0d did not come 2 cycles after its request", i);
      if (count !== 0) $display("0x%0h 0x%0h %0d %0d", head, signature, folded, count);
    end
    $display("alarms %0d", alarms);
    $finish;
  end
endmodule

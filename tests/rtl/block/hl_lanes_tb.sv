// Gives both adapters random reports, three lanes at a time, and expects what they make of the same
// reports one at a time. A flush also takes the older lanes of its cycle.
module hl_lanes_tb;
  localparam int Lanes = 3, Cycles = 20000;
  localparam logic [31:0] Insns[8] = '{'h13, 'h1, 'h463, 'h6f, 'hef, 'h8067, 'h78067, 'h30200073};

  // Reports are shifted in at the top lane, which is all that the adapters of width 1 see.
  logic [1:0]          clk = '0;
  logic                rst_n = 1'b0;
  logic [Lanes-1:0]    valid = '0, trap = '0, intr = '0, wide = '0;
  logic [Lanes*4-1:0]  itype = '0, iretire = '0;
  logic [Lanes*32-1:0] insn = '0, pc = '0, next = '0;

  for (genvar w = 0; w < 2; w++) begin : g_width
    localparam int W = w == 0 ? 1 : Lanes, First = Lanes - W;
    logic [1:0]      flush;
    logic [W-1:0]    out[2];
    logic [W*4-1:0]  kinds[2];
    logic [W*32-1:0] pcs[2], nexts[2], counts[2];

    hl_rvfi #(.RetireWidth(W)) u_rvfi (
      .clk_i(clk[w]), .rst_ni(rst_n), .rvfi_valid_i(valid[First+:W]),
      .rvfi_insn_i(insn[32*First+:32*W]), .rvfi_trap_i(trap[First+:W]),
      .rvfi_intr_i(intr[First+:W]), .rvfi_pc_rdata_i(pc[32*First+:32*W]),
      .rvfi_pc_wdata_i(next[32*First+:32*W]), .flush_o(flush[0]), .valid_o(out[0]),
      .kind_o(kinds[0]), .pc_o(pcs[0]), .next_o(nexts[0]), .insns_o(counts[0])
    );
    hl_etrace #(.RetireBits(4), .RetireWidth(W)) u_etrace (
      .clk_i(clk[w]), .rst_ni(rst_n), .itype_i(itype[4*First+:4*W]),
      .iaddr_i(pc[32*First+:32*W]), .iretire_i(iretire[4*First+:4*W]),
      .ilastsize_i(wide[First+:W]), .flush_o(flush[1]), .valid_o(out[1]), .kind_o(kinds[1]),
      .pc_o(pcs[1]), .next_o(nexts[1]), .insns_o(counts[1])
    );
  end

  int          seed = 1, branches = 0, flushes = 0;
  logic [31:0] at = 'h1000;

  function automatic int below(input int bound);
    seed = seed * 1103515245 + 12345;
    return (seed >> 8) % bound;
  endfunction

  // `sparse` leaves out pc_wdata, and keeps itype to 3 bits.
  task automatic add_lane(input logic sparse);
    logic [31:0] bits, to;
    logic        retires;
    bits    = Insns[below(8)];
    retires = below(4) != 0;
    to      = below(3) != 0 ? at + (bits[1] ? 4 : 2) : 'h1000 + 2 * below(4096);
    valid   = {retires, valid[Lanes-1:1]};
    trap    = {below(16) == 0, trap[Lanes-1:1]};
    intr    = {below(16) == 0, intr[Lanes-1:1]};
    wide    = {bits[1], wide[Lanes-1:1]};
    itype   = {below(2) == 0 ? 4'(below(sparse ? 7 : 16)) : 4'd0, itype[Lanes*4-1:4]};
    iretire = {retires ? 4'(bits[1] ? 2 : 1) : 4'd0, iretire[Lanes*4-1:4]};
    insn    = {bits, insn[Lanes*32-1:32]};
    pc      = {at, pc[Lanes*32-1:32]};
    next    = {sparse ? 32'd0 : to, next[Lanes*32-1:32]};
    if (retires) at = below(16) == 0 ? 'h100 : to;
  endtask

  task automatic pulse(input logic [1:0] clocks);
    #1 clk = clocks;
    #1 clk = '0;
  endtask

  task automatic compare_cycle(input int cycle);
    logic [1:0]       flush;
    logic [Lanes-1:0] out[2];
    logic [99:0]      branch[2][Lanes];
    {flush, out[0], out[1]} = '0;
    for (int lane = 0; lane < Lanes; lane++) begin
      add_lane(cycle / 500 % 2 == 1);
      pulse(2'b01);
      for (int a = 0; a < 2; a++) begin
        if (g_width[0].flush[a]) {flush[a], out[a]} = {1'b1, Lanes'(0)};
        out[a][lane]    = g_width[0].out[a];
        branch[a][lane] = {g_width[0].kinds[a], g_width[0].pcs[a], g_width[0].nexts[a],
                           g_width[0].counts[a]};
      end
    end
    pulse(2'b10);
    for (int a = 0; a < 2; a++) begin
      if (g_width[1].flush[a] != flush[a] || g_width[1].out[a] != out[a])
        $fatal(1, "adapter %0d, cycle %0d: other lanes are valid", a, cycle);
      for (int i = 0; i < Lanes; i++) begin
        if (out[a][i] && branch[a][i] != {g_width[1].kinds[a][4*i+:4], g_width[1].pcs[a][32*i+:32],
                                          g_width[1].nexts[a][32*i+:32],
                                          g_width[1].counts[a][32*i+:32]})
          $fatal(1, "adapter %0d, cycle %0d: lane %0d differs", a, cycle, i);
      end
      branches += $countones(out[a]);
      flushes += int'(flush[a]);
    end
  endtask

  initial begin
    for (int cycle = 0; cycle < Cycles; cycle++) begin
      if (cycle % 500 == 0) begin
        {rst_n, valid, itype, iretire} = '0;
        repeat (3) pulse(2'b11);
        rst_n = 1'b1;
      end
      compare_cycle(cycle);
    end
    if (branches < Cycles || flushes < 100) $fatal(1, "the reports test too little");
    $display("same branches");
    $finish;
  end
endmodule

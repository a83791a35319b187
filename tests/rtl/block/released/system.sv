// A system as the manual of release 0.1.0 has it wired. Never add a port or a parameter here: it
// stands for the systems that users already have. hl_top and hl_block watch the same processor.
module system (
  input  logic        clk, resetn,
  input  logic        rvfi_valid, rvfi_trap, rvfi_intr,
  input  logic [31:0] rvfi_insn, rvfi_pc_rdata, rvfi_pc_wdata,
  input  logic        cyc, stb, we,
  input  logic [8:0]  adr,  // hl_top is at 0, and hl_block at 0x100
  input  logic [3:0]  sel,
  input  logic [31:0] wdata,
  output logic [63:0] rdata,
  output logic [1:0]  ack, err, hot
);
  hl_top u_top (
    .clk_i(clk), .rst_ni(resetn), .flush_i(1'b0), .irq_o(hot[0]),
    .rvfi_valid_i(rvfi_valid), .rvfi_insn_i(rvfi_insn), .rvfi_trap_i(rvfi_trap),
    .rvfi_intr_i(rvfi_intr), .rvfi_pc_rdata_i(rvfi_pc_rdata), .rvfi_pc_wdata_i(rvfi_pc_wdata),
    .wb_cyc_i(cyc), .wb_stb_i(stb && !adr[8]), .wb_we_i(we), .wb_adr_i(adr[7:0]), .wb_sel_i(sel),
    .wb_dat_i(wdata), .wb_dat_o(rdata[31:0]), .wb_ack_o(ack[0]), .wb_err_o(err[0]), .wb_stall_o()
  );

  hl_block #(
    .Adapter(hl_block_pkg::AdapterRvfi), .Bus(hl_block_pkg::BusWishbone), .PcBits(32), .Zcm(0),
    .TrapReturn(32'h0400000b), .RetireBits(1), .Entries(16), .Ways(2), .Policy(hl_pkg::PolicyAdmit),
    .Hash(hl_pkg::HashXor), .Weight(hl_pkg::WeightCount), .ClosedOnly(0), .AddressBits(24),
    .SignatureBits(16), .KeyBits(0), .CounterBits(16), .StackDepth(16), .ReturnBits(12),
    .FilterEntries(0), .FilterBits(4), .Ageing(0), .Seed(1), .QueueDepth(40), .UpdateCycles(1)
  ) u_block (
    .clk_i(clk), .rst_ni(resetn), .flush_i(1'b0), .irq_o(hot[1]),
    .rvfi_valid_i(rvfi_valid), .rvfi_insn_i(rvfi_insn), .rvfi_trap_i(rvfi_trap),
    .rvfi_intr_i(rvfi_intr), .rvfi_pc_rdata_i(rvfi_pc_rdata), .rvfi_pc_wdata_i(rvfi_pc_wdata),
    .etrace_itype_i(4'd0), .etrace_iaddr_i(32'd0), .etrace_iretire_i(1'b0),
    .etrace_ilastsize_i(1'b0),
    .branch_valid_i(1'b0), .branch_kind_i(4'd0), .branch_pc_i(32'd0), .branch_next_i(32'd0),
    .branch_insns_i(32'd0),
    .axi_awvalid_i(1'b0), .axi_awready_o(), .axi_awaddr_i(8'd0), .axi_wvalid_i(1'b0),
    .axi_wready_o(), .axi_wdata_i(32'd0), .axi_wstrb_i(4'd0), .axi_bvalid_o(), .axi_bready_i(1'b0),
    .axi_bresp_o(), .axi_arvalid_i(1'b0), .axi_arready_o(), .axi_araddr_i(8'd0), .axi_rvalid_o(),
    .axi_rready_i(1'b0), .axi_rdata_o(), .axi_rresp_o(),
    .wb_cyc_i(cyc), .wb_stb_i(stb && adr[8]), .wb_we_i(we), .wb_adr_i(adr[7:0]), .wb_dat_i(wdata),
    .wb_sel_i(sel), .wb_ack_o(ack[1]), .wb_err_o(err[1]), .wb_stall_o(), .wb_dat_o(rdata[63:32])
  );
endmodule

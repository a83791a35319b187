// Takes the place of the example's socket, to test rv32_core. It delays the bus at random, hides
// the block (QEMU has none), checks that RVFI agrees with itself, and writes build/rvfi.txt:
//
//   pc mode insn rd rd_wdata
//
// It also raises the external interrupt at random. Those handlers are left out of the file, so the
// rest must be what QEMU runs without them.
module socket (
  input  logic        clk_i, rst_ni, timer_irq_i, external_irq_i,
  output logic        wb_cyc_o, wb_stb_o, wb_we_o,
  output logic [31:0] wb_adr_o, wb_dat_o,
  output logic [3:0]  wb_sel_o,
  input  logic [31:0] wb_dat_i,
  input  logic        wb_ack_i, wb_err_i,
  output logic        rvfi_valid_o, rvfi_trap_o, rvfi_intr_o,
  output logic [1:0]  rvfi_mode_o,
  output logic [31:0] rvfi_insn_o, rvfi_pc_rdata_o, rvfi_pc_wdata_o
);
  logic [63:0] rvfi_order_o;
  logic [31:0] rvfi_rs1_rdata_o, rvfi_rs2_rdata_o, rvfi_rd_wdata_o;
  logic [31:0] rvfi_mem_addr_o, rvfi_mem_rdata_o, rvfi_mem_wdata_o;
  logic [4:0]  rvfi_rs1_addr_o, rvfi_rs2_addr_o, rvfi_rd_addr_o;
  logic [3:0]  rvfi_mem_rmask_o, rvfi_mem_wmask_o;
  logic [1:0]  rvfi_ixl_o;
  logic        rvfi_halt_o, asks;
  logic        passes = 0, injected = 0;
  logic [31:0] dice = 1;

  rv32_core u_core (
    .*, .external_irq_i(injected), .wb_stb_o(asks),
    .wb_dat_i(wb_adr_o[31:28] == 4'h2 ? '0 : wb_dat_i)
  );

  assign wb_stb_o = asks && (passes || dice[31:30] != 0);

  int          file;
  logic [31:0] registers[32] = '{default: 0};
  logic [7:0]  memory[int];  // the bytes that have been stored
  logic [31:0] due = 32'h8000_0000;
  longint      order = 0;
  logic        trapped = 0, hidden = 0;

  initial file = $fopen("build/rvfi.txt", "w");

  task automatic check(input logic holds, input string what);
    if (!holds) $fatal(1, "RVFI has a wrong %s at 0x%h", what, rvfi_pc_rdata_o);
  endtask

  task automatic check_memory;
    for (int i = 0; i < 4; i++) begin
      int at = rvfi_mem_addr_o + i;
      if (rvfi_mem_rmask_o[i] && at < 0 && memory.exists(at) != 0)
        check(rvfi_mem_rdata_o[8*i+:8] == memory[at], "mem_rdata");
      if (rvfi_mem_wmask_o[i]) memory[at] = rvfi_mem_wdata_o[8*i+:8];
    end
  endtask

  always @(posedge clk_i) begin
    dice   <= dice * 32'd1664525 + 32'd1013904223;
    passes <= wb_stb_o && !wb_ack_i && !wb_err_i;
    if (dice[29:22] == 0 && !hidden) injected <= 1;
    if (rvfi_valid_o) begin
      check(rvfi_order_o == order && rvfi_ixl_o == 1 && !rvfi_halt_o, "order, ixl or halt");
      check(rvfi_intr_o == (trapped || rvfi_pc_rdata_o != due), "intr or pc");
      check(!trapped || rvfi_pc_rdata_o == due, "pc_wdata before a handler");
      check(rvfi_rs1_rdata_o == registers[rvfi_rs1_addr_o], "rs1_rdata");
      check(rvfi_rs2_rdata_o == registers[rvfi_rs2_addr_o], "rs2_rdata");
      check(rvfi_rd_addr_o != 0 || rvfi_rd_wdata_o == 0, "rd_wdata");
      check(!rvfi_trap_o || {rvfi_rd_addr_o, rvfi_mem_wmask_o} == 0, "effect of a trap");
      check_memory();
      registers[rvfi_rd_addr_o] = rvfi_rd_wdata_o;
      {order, trapped, due} = {order + 64'd1, rvfi_trap_o, rvfi_pc_wdata_o};

      if (rvfi_intr_o && u_core.u_csrs.mcause_q == 5'h1b) begin
        $fdisplay(file, "interrupt");
        hidden = 1;
      end
      if (hidden) injected <= 0;
      else $fdisplay(file, "%h %0d %h %0d %h", rvfi_pc_rdata_o, rvfi_mode_o, rvfi_insn_o,
                     rvfi_rd_addr_o, rvfi_rd_wdata_o);
      if (rvfi_insn_o == 32'h3020_0073 && !rvfi_trap_o) hidden = 0;
    end
  end

  final $fclose(file);
endmodule

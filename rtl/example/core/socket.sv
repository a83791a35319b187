// The socket for the processor: all that the system asks of one. To run your own, write a module
// with this name and these ports around it, and name its files: make CORE="my_socket.sv my_core.sv"
//
// The processor must start in machine mode at 0x8000_0000, and have the CSRs that firmware/start.S
// uses. If it is not RV32IM, set ARCH too.
module socket (
  input  logic        clk_i,
  input  logic        rst_ni,          // synchronous; low for at least 3 cycles
  input  logic        timer_irq_i,     // a level: mip.MTIP
  input  logic        external_irq_i,  // a level, from the block: mip.MEIP

  // A classic Wishbone master, for instructions and data. No answer comes in a request's first cycle.
  output logic        wb_cyc_o,
  output logic        wb_stb_o,
  output logic        wb_we_o,
  output logic [31:0] wb_adr_o,  // in bytes
  output logic [3:0]  wb_sel_o,
  output logic [31:0] wb_dat_o,
  input  logic [31:0] wb_dat_i,
  input  logic        wb_ack_i,
  input  logic        wb_err_i,  // in place of wb_ack_i: nothing is at that address

  // One channel of RVFI
  output logic        rvfi_valid_o,
  output logic [31:0] rvfi_insn_o,
  output logic        rvfi_trap_o,
  output logic        rvfi_intr_o,
  output logic [1:0]  rvfi_mode_o,
  output logic [31:0] rvfi_pc_rdata_o,
  output logic [31:0] rvfi_pc_wdata_o
);
`ifdef ARCH_rv32i
  localparam bit HasM = 1'b0;
`else
  localparam bit HasM = 1'b1;
`endif

  // verilator lint_off PINCONNECTEMPTY
  rv32_core #(.HasM(HasM)) u_core (
    .*, .rvfi_order_o(), .rvfi_halt_o(), .rvfi_ixl_o(), .rvfi_rs1_addr_o(), .rvfi_rs2_addr_o(),
    .rvfi_rs1_rdata_o(), .rvfi_rs2_rdata_o(), .rvfi_rd_addr_o(), .rvfi_rd_wdata_o(),
    .rvfi_mem_addr_o(), .rvfi_mem_rmask_o(), .rvfi_mem_wmask_o(), .rvfi_mem_rdata_o(),
    .rvfi_mem_wdata_o()
  );
  // verilator lint_on PINCONNECTEMPTY
endmodule

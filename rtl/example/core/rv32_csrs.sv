// The privilege mode, and the control and status registers. Reads are combinational. mtvec has only
// its direct mode. The counters run from reset and ignore writes, and user mode may read them.
module rv32_csrs #(
  parameter bit HasM = 1'b1
) (
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic         timer_irq_i,
  input  logic         external_irq_i,
  output logic         pending_o,      // an interrupt is raised and enabled
  output logic         user_mode_o,
  // A CSR instruction
  input  logic [31:12] insn_i,
  input  logic [31:0]  rs1_i,
  output logic         illegal_o,      // there is no such CSR, or it does not allow this access
  output logic [31:0]  value_o,        // the CSR's, before the instruction
  // What happens in this cycle
  input  logic         retires_i,      // an instruction retires
  input  logic         csr_i,          // it is a CSR instruction
  input  logic         mret_i,         // it is mret
  input  logic         traps_i,        // a trap is taken
  input  logic         interrupted_i,  // it is an interrupt
  input  logic [3:0]   cause_i,        // if not, the exception
  input  logic [31:0]  trap_value_i,   // and its mtval
  input  logic [31:2]  pc_i,
  output logic [31:0]  mtvec_o,
  output logic [31:0]  mepc_o
);
  localparam logic [11:0] Mstatus = 12'h300, Misa = 12'h301, Mie = 12'h304, Mtvec = 12'h305;
  localparam logic [11:0] Mcounteren = 12'h306, Mstatush = 12'h310, Mscratch = 12'h340;
  localparam logic [11:0] Mepc = 12'h341, Mcause = 12'h342, Mtval = 12'h343, Mip = 12'h344;
  localparam logic [11:0] Mcycle = 12'hb00, Minstret = 12'hb02;
  localparam logic [11:0] Cycle = 12'hc00, Instret = 12'hc02;
  localparam logic [11:0] High = 12'h080;  // added to a counter's number, for its bits 63:32
  localparam logic [11:0] Mvendorid = 12'hf11, Marchid = 12'hf12, Mimpid = 12'hf13;
  localparam logic [11:0] Mhartid = 12'hf14;

  logic        enabled_q;      // mstatus.MIE
  logic        was_enabled_q;  // mstatus.MPIE
  logic        was_machine_q;  // mstatus.MPP
  logic        timer_on_q;     // mie.MTIE
  logic        external_on_q;  // mie.MEIE
  logic [4:0]  mcause_q;       // its bits 31 and 3:0
  logic [31:0] mscratch_q;
  logic [31:0] mtval_q;
  logic [63:0] cycles_q;
  logic [63:0] retired_q;

  // ---- Reading
  logic [11:0] number;  // the CSR's; its bits 11:10 say if it is read-only, and 9:8 whose it is
  logic        exists;
  logic        writes;  // csrrs and csrrc do not, if their source is x0 or 0

  assign number = insn_i[31:20];
  assign writes = !insn_i[13] || insn_i[19:15] != '0;

  always_comb begin
    exists = 1'b1;
    case (number)
      Mstatus:    value_o = 32'({{2{was_machine_q}}, 3'd0, was_enabled_q, 3'd0, enabled_q, 3'd0});
      Misa:       value_o = 32'h4010_0100 | 32'(HasM) << 12;  // RV32 with I and U, and M
      Mie:        value_o = 32'({external_on_q, 3'd0, timer_on_q, 7'd0});
      Mip:        value_o = 32'({external_irq_i, 3'd0, timer_irq_i, 7'd0});
      Mtvec:      value_o = mtvec_o;
      Mcounteren: value_o = 32'b101;
      Mscratch:   value_o = mscratch_q;
      Mepc:       value_o = mepc_o;
      Mcause:     value_o = {mcause_q[4], 27'd0, mcause_q[3:0]};
      Mtval:      value_o = mtval_q;
      Mcycle, Cycle:                   value_o = cycles_q[31:0];
      Mcycle + High, Cycle + High:     value_o = cycles_q[63:32];
      Minstret, Instret:               value_o = retired_q[31:0];
      Minstret + High, Instret + High: value_o = retired_q[63:32];
      Mstatush, Mvendorid, Marchid, Mimpid, Mhartid: value_o = '0;
      default: {exists, value_o} = '0;
    endcase
  end

  assign illegal_o = !exists || (writes && &number[11:10]) || (user_mode_o && number[9:8] != '0);

  // ---- Writing, and traps
  logic [31:0] source;    // rs1, or the 5-bit immediate
  logic [31:0] written;   // the CSR's new value
  logic        external;  // that interrupt is raised and unmasked; it goes before the timer's

  assign source    = insn_i[14] ? 32'(insn_i[19:15]) : rs1_i;
  assign written   = !insn_i[13] ? source : insn_i[12] ? value_o & ~source : value_o | source;
  assign external  = external_irq_i && external_on_q;
  assign pending_o = (enabled_q || user_mode_o) && (external || (timer_irq_i && timer_on_q));

  always_ff @(posedge clk_i) begin
    cycles_q <= cycles_q + 64'd1;
    if (retires_i) retired_q <= retired_q + 64'd1;

    if (retires_i && csr_i && writes) begin
      case (number)
        Mstatus:  {was_machine_q, was_enabled_q, enabled_q} <= {written[12], written[7], written[3]};
        Mie:      {external_on_q, timer_on_q} <= {written[11], written[7]};
        Mtvec:    mtvec_o <= {written[31:2], 2'b00};
        Mscratch: mscratch_q <= written;
        Mepc:     mepc_o <= {written[31:2], 2'b00};
        Mcause:   mcause_q <= {written[31], written[3:0]};
        Mtval:    mtval_q <= written;
        default:  ;
      endcase
    end

    if (retires_i && mret_i) begin
      {enabled_q, was_enabled_q}   <= {was_enabled_q, 1'b1};
      {user_mode_o, was_machine_q} <= {!was_machine_q, 1'b0};
    end

    if (traps_i) begin
      {enabled_q, was_enabled_q}   <= {1'b0, enabled_q};
      {user_mode_o, was_machine_q} <= {1'b0, !user_mode_o};
      mepc_o   <= {pc_i, 2'b00};
      mtval_q  <= interrupted_i ? '0 : trap_value_i;
      mcause_q <= !interrupted_i ? {1'b0, cause_i} :
                  {1'b1, external ? rv32_pkg::InterruptExternal : rv32_pkg::InterruptTimer};
    end

    if (!rst_ni) begin
      {user_mode_o, enabled_q, was_enabled_q, was_machine_q, timer_on_q, external_on_q} <= '0;
      {mtvec_o, mcause_q, cycles_q, retired_q} <= '0;
    end
  end
endmodule

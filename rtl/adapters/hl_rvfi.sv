// Turns one channel of the RISC-V Formal Interface into branches. Takes an instruction in every
// cycle, and never stalls. Latency 2 cycles.
//
// An interrupt is a branch but no instruction, so it needs a cycle of its own. It takes the one
// before its handler's first instruction, or else that instruction's. If both hold branches, which
// takes a processor that enters a handler in no time, the second is lost and flush_o says so.
module hl_rvfi #(
  parameter int          PcBits     = 32,
  parameter int          ReturnBits = 12,
  parameter int          Zcm        = 0,
  parameter logic [31:0] TrapReturn = 0
) (
  input  logic              clk_i,
  input  logic              rst_ni,
  input  logic              rvfi_valid_i,
  input  logic [31:0]       rvfi_insn_i,
  input  logic              rvfi_trap_i,
  input  logic              rvfi_intr_i,
  input  logic [PcBits-1:0] rvfi_pc_rdata_i,
  input  logic [PcBits-1:0] rvfi_pc_wdata_i,
  // Of a trap, only the low ReturnBits of pc_o mean anything. The detector uses no more.
  output logic              flush_o,
  output logic              valid_o,
  output logic [3:0]        kind_o,
  output logic [PcBits-1:0] pc_o,
  output logic [PcBits-1:0] next_o,
  output logic [31:0]       insns_o
);
  localparam int ResumeBits = ReturnBits < PcBits ? ReturnBits : PcBits;
  localparam logic [PcBits-1:0] Even = ~PcBits'(1);

  // ---- The instruction, decoded. One that traps is a trap at its own address.
  logic branches, falls, retired_q, branch_q, wide_q, trapped_q;
  logic [3:0] kind, kind_q;
  logic [PcBits-1:0] pc_q, next_q;

  hl_riscv_kind #(.Xlen(PcBits > 32 ? 64 : 32), .Zcm(Zcm), .TrapReturn(TrapReturn)) u_kind (
    .insn_i(rvfi_insn_i), .branches_o(branches), .kind_o(kind)
  );

  hl_falls_through #(.PcBits(PcBits)) u_falls (
    .pc_i(pc_q), .wide_i(wide_q), .next_i(next_q), .falls_o(falls)
  );

  always_ff @(posedge clk_i) begin
    retired_q <= rvfi_valid_i && !rvfi_trap_i;
    branch_q  <= rvfi_valid_i && (rvfi_trap_i || branches);
    kind_q    <= rvfi_trap_i ? hl_pkg::KindTrap : kind;
    wide_q    <= rvfi_insn_i[1:0] == 2'b11;
    pc_q      <= rvfi_pc_rdata_i & Even;
    next_q    <= rvfi_pc_wdata_i & Even;
    if (rvfi_valid_i) trapped_q <= rvfi_trap_i;
    if (!rst_ni) {retired_q, branch_q, trapped_q} <= '0;
  end

  // ---- Interrupts, which strike where the previous instruction was going.
  logic enters, waits, late_q, interrupt;
  logic [ResumeBits-1:0] resume_q;

  assign enters    = rvfi_valid_i && rvfi_intr_i && !trapped_q;
  assign waits     = enters && (branch_q || late_q);
  assign interrupt = late_q || (enters && !branch_q);

  always_ff @(posedge clk_i) begin
    late_q <= waits;
    if (rvfi_valid_i && !waits) resume_q <= ResumeBits'(rvfi_pc_wdata_i & Even);
    else if (late_q) resume_q <= ResumeBits'(next_q);
    if (!rst_ni) {late_q, resume_q} <= '0;
  end

  // ---- The branch
  logic [31:0] insns_q;  // retired since the last branch, before the one in pc_q

  always_ff @(posedge clk_i) begin
    valid_o <= branch_q || interrupt;
    flush_o <= branch_q && late_q;
    pc_o    <= pc_q;
    next_o  <= next_q;
    if (interrupt) pc_o[ResumeBits-1:0] <= resume_q;

    if (interrupt) kind_o <= hl_pkg::KindTrap;
    else if (falls && kind_q == hl_pkg::KindTaken) kind_o <= hl_pkg::KindNotTaken;
    else if (falls && kind_q == hl_pkg::KindCall) kind_o <= hl_pkg::KindJump;
    else kind_o <= kind_q;

    insns_o <= insns_q + {31'd0, retired_q && !late_q};
    insns_q <= branch_q || interrupt ? {31'd0, retired_q && late_q} : insns_q + 32'(retired_q);
    if (!rst_ni) insns_q <= '0;
  end
endmodule

// Turns one channel of the RISC-V Formal Interface into branches. Takes an instruction in every
// cycle, with no handshake. Latency 2 cycles.
//
// An interrupt is a branch but not an instruction, so it needs an output cycle of its own. RVFI
// reports it with the handler's first instruction, H. It takes the cycle before H's, unless
// the instruction there, P, is a branch. Then it is deferred to H's cycle:
//
//   P            H            P's cycle    H's cycle
//   no branch    anything     interrupt    H, if a branch
//   a branch     no branch    P            interrupt
//   a branch     a branch     P            interrupt; H is lost, and flush_o says so
//
// The last two arise only if the processor enters a handler without an idle cycle.
module hl_rvfi #(
  parameter int          PcBits     = 32,
  parameter int          ReturnBits = 12,  // as hl_detector has it
  parameter int          Zcm        = 0,   // the processor has Zcmp or Zcmt
  parameter logic [31:0] TrapReturn = 0    // a custom instruction that returns from a trap, or 0
) (
  input  logic              clk_i,
  input  logic              rst_ni,
  input  logic              rvfi_valid_i,     // an instruction retires or traps
  input  logic [31:0]       rvfi_insn_i,      // its encoding
  input  logic              rvfi_trap_i,      // it traps
  input  logic              rvfi_intr_i,      // it is the first of a trap handler
  input  logic [PcBits-1:0] rvfi_pc_rdata_i,  // its address
  input  logic [PcBits-1:0] rvfi_pc_wdata_i,  // the next instruction's address
  output logic              flush_o,          // a pulse: a branch was lost
  // Of a trap, only the low ReturnBits of pc mean anything. The detector uses no more.
  output hl_pkg::branch_t   branch_o
);
  localparam int ResumeBits = ReturnBits < PcBits ? ReturnBits : PcBits;
  localparam logic [PcBits-1:0] Even = ~PcBits'(1);  // clears bit 0 of an address

  // ---- The instruction, decoded. One that traps is a trap at its own address.
  hl_pkg::branch_t decoded_q;      // the previous cycle's instruction; insns is 1 if it retired
  logic            is_branch;      // the instruction at the port is a branch
  logic            falls_through;  // decoded_q leads to the instruction after it
  logic            wide_q;         // decoded_q has 4 bytes rather than 2
  logic            trapped_q;      // the latest instruction trapped, so its handler is no interrupt
  logic [3:0]      kind;           // of the instruction at the port

  hl_riscv_kind #(.Xlen(PcBits > 32 ? 64 : 32), .Zcm(Zcm), .TrapReturn(TrapReturn)) u_kind (
    .insn_i(rvfi_insn_i), .branches_o(is_branch), .kind_o(kind)
  );

  hl_falls_through #(.PcBits(PcBits)) u_falls (
    .pc_i(PcBits'(decoded_q.pc)), .wide_i(wide_q), .next_i(PcBits'(decoded_q.next)),
    .falls_o(falls_through)
  );

  always_ff @(posedge clk_i) begin
    decoded_q.valid <= rvfi_valid_i && (rvfi_trap_i || is_branch);
    decoded_q.kind  <= rvfi_trap_i ? hl_pkg::KindTrap : kind;
    decoded_q.insns <= {31'd0, rvfi_valid_i && !rvfi_trap_i};
    decoded_q.pc    <= 64'({rvfi_pc_rdata_i & Even});
    decoded_q.next  <= 64'({rvfi_pc_wdata_i & Even});
    wide_q          <= rvfi_insn_i[1:0] == 2'b11;
    if (rvfi_valid_i) trapped_q <= rvfi_trap_i;
    if (!rst_ni) {decoded_q.valid, decoded_q.insns, trapped_q} <= '0;
  end

  // ---- Interrupts. The address of one is where the previous instruction was going.
  logic                  in_handler;  // the instruction at the port is an interrupt handler's first
  logic                  defers;      // its interrupt must wait: the next output is in use
  logic                  deferred_q;  // an interrupt has waited since the previous cycle
  logic                  interrupt;   // the next output is an interrupt
  logic [ResumeBits-1:0] resume_q;    // the address to which an interrupt would return

  assign in_handler = rvfi_valid_i && rvfi_intr_i && !trapped_q;
  assign defers     = in_handler && (decoded_q.valid || deferred_q);
  assign interrupt  = deferred_q || (in_handler && !decoded_q.valid);

  always_ff @(posedge clk_i) begin
    deferred_q <= defers;
    if (rvfi_valid_i && !defers) resume_q <= ResumeBits'(rvfi_pc_wdata_i & Even);
    else if (deferred_q) resume_q <= ResumeBits'(decoded_q.next);
    if (!rst_ni) {deferred_q, resume_q} <= '0;
  end

  // ---- The branch
  logic [31:0] insns_q;  // instructions retired since the last branch, without decoded_q
  logic        retired;  // decoded_q is an instruction that retired

  assign retired = 1'(decoded_q.insns);

  always_ff @(posedge clk_i) begin
    flush_o        <= decoded_q.valid && deferred_q;
    branch_o       <= decoded_q;
    branch_o.valid <= decoded_q.valid || interrupt;
    branch_o.insns <= insns_q + {31'd0, retired && !deferred_q};

    if (interrupt) begin
      branch_o.kind <= hl_pkg::KindTrap;
      branch_o.pc   <= (decoded_q.pc >> ResumeBits << ResumeBits) | 64'(resume_q);
    end else if (falls_through) begin
      if (decoded_q.kind == hl_pkg::KindTaken) branch_o.kind <= hl_pkg::KindNotTaken;
      if (decoded_q.kind == hl_pkg::KindCall) branch_o.kind <= hl_pkg::KindJump;
    end

    insns_q <= decoded_q.valid || interrupt ? {31'd0, retired && deferred_q}
                                            : insns_q + 32'(retired);
    if (!rst_ni) insns_q <= '0;
  end
endmodule

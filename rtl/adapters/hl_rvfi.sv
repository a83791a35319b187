// Turns the RISC-V Formal Interface into branches. Takes RetireWidth instructions in every cycle,
// with no handshake. Every port is a vector of lanes: the oldest is lowest, and any may be idle.
//
// Each lane of each cycle is a slot, which can take an instruction and give a branch. The latest
// instruction is held. If it is a branch, it goes out in the next slot, so at width 1 the latency
// is 2 cycles. It waits for the next instruction's address instead if pc_wdata is in doubt:
//   - pc_wdata has been 0 ever since reset, as on CVA6;
//   - the instruction traps: few cores then give the handler's address;
//   - a trap's return claims to lead to the instruction after it, as all do on Ibex.
//
// A handler's first instruction, H, has rvfi_intr, or is not where the one before it, P, led. The
// interrupt is a branch too, and needs a slot of its own:
//
//   P, as H arrives          H's slot            the next slot
//   no branch, or sent       interrupt
//   not yet sent             P                   interrupt; H, if a branch, needs the one after
//   has no known target      flush, interrupt
//
// If an instruction arrives while H still needs a slot, H is lost, and flush_o says so. That is
// needless if H is a jump or a conditional branch under ScopeLoops, where a handler starts with no
// open path: the interrupt then leads to where H did. Ibex's table of vectors makes this common.
module hl_rvfi #(
  parameter int          PcBits      = 32,
  parameter int          ReturnBits  = 12,  // as hl_detector has it
  parameter int          Scope       = hl_pkg::ScopeLoops,  // likewise
  parameter int          Zcm         = 0,   // the processor has Zcmp or Zcmt
  parameter logic [31:0] TrapReturn  = 0,   // a custom instruction that returns from a trap, or 0
  parameter int          RetireWidth = 1
) (
  input  logic                          clk_i,
  input  logic                          rst_ni,
  input  logic [RetireWidth-1:0]        rvfi_valid_i,     // an instruction retires or traps
  input  logic [RetireWidth*32-1:0]     rvfi_insn_i,      // its encoding
  input  logic [RetireWidth-1:0]        rvfi_trap_i,      // it traps
  input  logic [RetireWidth-1:0]        rvfi_intr_i,      // it is the first of a trap handler
  input  logic [RetireWidth*PcBits-1:0] rvfi_pc_rdata_i,  // its address
  input  logic [RetireWidth*PcBits-1:0] rvfi_pc_wdata_i,  // the next instruction's address, or 0
  output logic                          flush_o,          // a branch was lost before these
  // The fields of hl_pkg::branch_t. Of a trap's addresses, only the low ReturnBits of pc mean
  // anything, and next if NamesHandlers. The detector uses no more.
  output logic [RetireWidth-1:0]        valid_o,
  output logic [RetireWidth*4-1:0]      kind_o,
  output logic [RetireWidth*PcBits-1:0] pc_o,
  output logic [RetireWidth*PcBits-1:0] next_o,
  output logic [RetireWidth*32-1:0]     insns_o
);
  localparam int ResumeBits = ReturnBits < PcBits ? ReturnBits : PcBits;
  // Under ScopeAll a path opens at a handler. A logger asks for whole addresses, and needs it too.
  localparam bit NamesHandlers = Scope == hl_pkg::ScopeAll || ResumeBits == PcBits;
  // A direct jump reaches 1 MiB at most, so these bits tell whether it led to the next instruction.
  localparam int ReachBits = PcBits < 21 ? PcBits : 21;
  localparam logic [PcBits-1:0] Even = {PcBits{1'b1}} << 1;  // clears bit 0 of an address

  // ---- The instructions at the port, decoded
  logic [RetireWidth-1:0]   is_branch;
  logic [RetireWidth*4-1:0] kinds;

  for (genvar i = 0; i < RetireWidth; i++) begin : g_decode
    hl_riscv_kind #(.Xlen(PcBits > 32 ? 64 : 32), .Zcm(Zcm), .TrapReturn(TrapReturn)) u_kind (
      .insn_i(rvfi_insn_i[32*i+:32]), .branches_o(is_branch[i]), .kind_o(kinds[4*i+:4])
    );
  end

  // ---- What one slot leaves to the next. The last slot of a cycle leaves it in the registers.
  logic                 given_q, given;        // some pc_wdata has not been 0
  logic                 running_q, running;    // an instruction is held, and it did not trap
  logic                 retired_q, retired;    // it came in the previous slot, and did not trap
  logic                 unsent_q, unsent;      // it is a branch or a trap, and has not gone out
  logic [3:0]           kind_q, kind;          // its kind, if so
  logic [PcBits-1:0]    pc_q, pc;              // its address
  logic [PcBits-1:0]    next_q, next;          // its pc_wdata
  logic [ReachBits-1:0] after_q, after;        // the address that follows it
  logic                 deferred_q, deferred;  // the interrupt before it has not gone out
  logic [31:0]          insns_q, insns;        // those since the last branch, without `retired`

  // ---- One slot
  logic                  arrives;      // it has an instruction
  logic [PcBits-1:0]     address;      // that instruction's
  logic [ResumeBits-1:0] resume;       // where the previous slot's branch led
  logic                  said_to_fall; // pc_wdata is the address after the held instruction
  logic                  seen_to_fall; // so is `address`
  logic                  falls;        // by the better of those, the held one falls through
  logic                  waits;        // the held instruction's pc_wdata is in doubt
  logic                  leaps;        // the held instruction cannot have led to `address`
  logic                  interrupted;  // a trap came between the two
  logic                  lost;         // the held branch can never go out
  logic                  skips;        // given `lost`: no path can be the worse for that
  logic                  sends;        // it goes out in this slot

  logic                          flush_d;
  logic [RetireWidth-1:0]        valid_d;
  logic [RetireWidth*4-1:0]      kind_d;
  logic [RetireWidth*PcBits-1:0] pc_d;
  logic [RetireWidth*PcBits-1:0] next_d;
  logic [RetireWidth*32-1:0]     insns_d;

  // By the carry out of a sum, which on an FPGA takes no look-up table.
  function automatic logic is_not_zero(input logic [PcBits-1:0] bits);
    is_not_zero = 1'(({1'b0, bits} + {1'b0, {PcBits{1'b1}}}) >> PcBits);
  endfunction

  always_comb begin
    {given, running, retired, unsent} = {given_q, running_q, retired_q, unsent_q};
    {kind, pc, next, after}           = {kind_q, pc_q, next_q, after_q};
    {deferred, insns}                 = {deferred_q, insns_q};
    {flush_d, valid_d}                = '0;
    resume                            = next_o[PcBits*(RetireWidth-1)+:ResumeBits];

    for (int i = 0; i < RetireWidth; i++) begin
      arrives      = rvfi_valid_i[i];
      address      = rvfi_pc_rdata_i[PcBits*i+:PcBits] & Even;
      said_to_fall = after == ReachBits'(next);
      seen_to_fall = after == ReachBits'(address);
      falls        = given ? said_to_fall : seen_to_fall;
      waits        = !given || !running || (unsent && kind == hl_pkg::KindTrapRet && said_to_fall);
      leaps        = waits ? !unsent && !seen_to_fall : address != next;
      interrupted  = arrives && running && (rvfi_intr_i[i] || leaps);
      lost         = unsent && arrives && (deferred || (!given && running && rvfi_intr_i[i]));
      skips        = deferred && kind <= hl_pkg::KindIjump && Scope == hl_pkg::ScopeLoops;
      sends        = unsent && !deferred && !lost && (arrives || !waits);

      // A flush acts before all of its cycle's lanes, so those before the loss must go too.
      if (lost && !skips) {flush_d, valid_d} = {1'b1, RetireWidth'(0)};
      valid_d[i] = sends || deferred || interrupted;

      kind_d[4*i+:4] = kind;
      if (kind == hl_pkg::KindTaken && falls) kind_d[4*i+:4] = hl_pkg::KindNotTaken;
      if (kind == hl_pkg::KindCall && falls) kind_d[4*i+:4] = hl_pkg::KindJump;
      if (!unsent || deferred || lost) kind_d[4*i+:4] = hl_pkg::KindTrap;

      // An interrupt returns to where P led. Without pc_wdata, P's own address is near enough.
      pc_d[PcBits*i+:PcBits] = pc;
      if (given && !unsent) pc_d[PcBits*i+:ResumeBits] = ResumeBits'(next);
      if (deferred) pc_d[PcBits*i+:ResumeBits] = resume;

      // An interrupt hides the true target of a doubted return, so pc_wdata stands. If that is
      // false the return finds no frame, and the new handler's return resumes the path instead.
      next_d[PcBits*i+:PcBits] =
          (waits && !(given && running && rvfi_intr_i[i])) || (!unsent && !deferred) ? address : next;
      if (NamesHandlers && deferred && !lost) next_d[PcBits*i+:PcBits] = pc;
      resume = next_d[PcBits*i+:ResumeBits];

      insns_d[32*i+:32] = insns + 32'(retired && !deferred);
      insns             = valid_d[i] ? 32'(retired && deferred) : insns + 32'(retired);
      deferred          = interrupted && (sends || deferred);
      unsent            = unsent && !sends;
      retired           = arrives && !rvfi_trap_i[i];

      if (arrives) begin
        running = !rvfi_trap_i[i];
        unsent  = rvfi_trap_i[i] || is_branch[i];
        kind    = rvfi_trap_i[i] ? hl_pkg::KindTrap : kinds[4*i+:4];
        pc      = address;
        next    = rvfi_pc_wdata_i[PcBits*i+:PcBits] & Even;
        after   = ReachBits'(address) + (rvfi_insn_i[32*i+:2] == 2'b11 ? 4 : 2);
        if (is_not_zero(next)) given = 1'b1;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    {given_q, running_q, retired_q, unsent_q} <= {given, running, retired, unsent};
    {kind_q, pc_q, next_q, after_q}           <= {kind, pc, next, after};
    {deferred_q, insns_q}                     <= {deferred, insns};
    if (!rst_ni) {given_q, running_q, retired_q, unsent_q, deferred_q, insns_q} <= '0;

    {flush_o, valid_o, kind_o} <= {flush_d, valid_d, kind_d};
    {pc_o, next_o, insns_o}    <= {pc_d, next_d, insns_d};
  end
endmodule

// A plain RV32IM processor, with machine and user mode and two interrupts. One classic Wishbone
// port serves instructions and data. It fetches the next instruction while it executes this one, so
// a taken branch wastes a fetch. With a memory that answers in the cycle after a request:
//
//   most instructions, and a branch not taken    Execute, Fetch                         2 cycles
//   a taken branch, a jump or a trap             Execute, Discard, Fetch x 2            4
//   a load or a store                            Execute, Memory x 2, Fetch x 2         5
//   a multiplication or a division               Execute, Multiply x 33, Fetch x 2     36
//
// A misaligned access traps, and so does one that gets wb_err_i. There is no memory protection.
// RVFI reports an instruction in the cycle in which it ends.
module rv32_core #(
  parameter logic [31:0] ResetPc = 32'h8000_0000,
  parameter bit          HasM    = 1'b1  // without the M extension it is some 500 logic cells less
) (
  input  logic        clk_i,
  input  logic        rst_ni,          // synchronous
  input  logic        timer_irq_i,     // a level: mip.MTIP
  input  logic        external_irq_i,  // a level: mip.MEIP

  output logic        wb_cyc_o,
  output logic        wb_stb_o,
  output logic        wb_we_o,
  output logic [31:0] wb_adr_o,  // in bytes, and a multiple of 4
  output logic [3:0]  wb_sel_o,
  output logic [31:0] wb_dat_o,
  input  logic [31:0] wb_dat_i,
  input  logic        wb_ack_i,
  input  logic        wb_err_i,

  // The RISC-V Formal Interface, with aligned memory addresses and without the optional CSRs
  output logic        rvfi_valid_o,
  output logic [63:0] rvfi_order_o,
  output logic [31:0] rvfi_insn_o,
  output logic        rvfi_trap_o,
  output logic        rvfi_halt_o,
  output logic        rvfi_intr_o,
  output logic [1:0]  rvfi_mode_o,
  output logic [1:0]  rvfi_ixl_o,
  output logic [4:0]  rvfi_rs1_addr_o,
  output logic [4:0]  rvfi_rs2_addr_o,
  output logic [31:0] rvfi_rs1_rdata_o,
  output logic [31:0] rvfi_rs2_rdata_o,
  output logic [4:0]  rvfi_rd_addr_o,
  output logic [31:0] rvfi_rd_wdata_o,
  output logic [31:0] rvfi_pc_rdata_o,
  output logic [31:0] rvfi_pc_wdata_o,
  output logic [31:0] rvfi_mem_addr_o,
  output logic [3:0]  rvfi_mem_rmask_o,
  output logic [3:0]  rvfi_mem_wmask_o,
  output logic [31:0] rvfi_mem_rdata_o,
  output logic [31:0] rvfi_mem_wdata_o
);
  typedef enum logic [2:0] {
    Fetch,     // waits for the instruction at fetch_q
    Execute,   // runs insn_q, and already asks for the instruction after it
    Discard,   // waits for that instruction, which is not wanted
    Memory,    // waits for a load or a store
    Multiply   // waits for a multiplication or a division
  } state_t;

  state_t      state_q;
  logic [31:0] insn_q;          // the instruction being executed
  logic [31:0] pc_q;            // its address
  logic [31:0] fetch_q;         // the address being fetched; after Fetch, that is pc_q + 4
  logic [31:0] target_q;        // in Memory, the data's address; in Discard, the next instruction's
  logic        fetch_failed_q;  // the bus refused insn_q, which is then 0
  logic        answered;        // the bus ends a transfer
  logic        fetched;         // an instruction arrives

  assign answered = wb_ack_i || wb_err_i;
  assign fetched  = state_q == Fetch && answered;

  // ---- Decoding, and the operands
  rv32_pkg::decoded_t op;
  logic [2:0]         funct3;
  logic [4:0]         rd;      // the register that is written in this cycle, or 0
  logic [31:0]        rs1;     // the first source register's value
  logic [31:0]        rs2;     // the second's
  logic [31:0]        result;  // what rd receives

  assign funct3 = insn_q[14:12];

  rv32_decoder #(.HasM(HasM)) u_decoder (.insn_i(insn_q), .op_o(op));

  rv32_registers u_registers (
    .clk_i, .read_i(fetched), .rs1_i(wb_dat_i[19:15]), .rs2_i(wb_dat_i[24:20]), .rs1_data_o(rs1),
    .rs2_data_o(rs2), .rd_i(rd), .rd_data_i(result)
  );

  // ---- The units
  logic [31:0] address;      // of a load's or store's data, or of a jump's or branch's target
  logic [31:0] computed;     // by the ALU
  logic [31:0] multiplied;   // or divided
  logic [31:0] loaded;
  logic        holds;        // a branch's condition is true
  logic        product_due;  // `multiplied` is ready
  logic        misaligned;   // a load or store does not lie on a multiple of its size
  logic [3:0]  bytes;        // those of the word that it covers

  assign address = ((op.from_pc ? pc_q : rs1) + op.immediate) & {{31{1'b1}}, !op.jump};

  rv32_alu u_alu (
    .funct3_i(funct3), .alternate_i(op.alternate), .branch_i(op.branch), .a_i(rs1),
    .b_i(op.with_immediate ? op.immediate : rs2), .result_o(computed), .holds_o(holds)
  );

  rv32_multiplier u_multiplier (
    .clk_i, .run_i(HasM && state_q == Multiply), .funct3_i(funct3), .a_i(rs1), .b_i(rs2),
    .done_o(product_due), .result_o(multiplied)
  );

  rv32_aligner u_aligner (
    .funct3_i(funct3), .offset_i(rs1[1:0] + op.immediate[1:0]), .misaligned_o(misaligned),
    .bytes_o(bytes), .register_i(rs2), .bus_o(wb_dat_o), .bus_i(wb_dat_i), .register_o(loaded)
  );

  // ---- Traps. An interrupt takes the place of the instruction in Execute, which runs afterwards.
  logic        user_mode;
  logic        pending;       // an interrupt is raised and enabled
  logic        interrupted;   // it is taken
  logic        csr_illegal;   // the CSR does not exist, or does not allow this access
  logic        leaps;         // a jump, or a branch that is taken
  logic        accesses;      // a load or a store
  logic        waits;         // it needs Memory or Multiply
  logic        faults;        // the instruction raises an exception
  logic        ends;          // it retires or faults in this cycle
  logic        retires;
  logic        traps;         // an interrupt or an exception is taken
  logic [3:0]  cause;         // of the exception
  logic [31:0] trap_value;    // for mtval
  logic [31:0] csr_value;
  logic [31:0] handler;       // mtvec
  logic [31:0] resume;        // mepc

  assign leaps    = op.jump || (op.branch && holds);
  assign accesses = op.load || op.store;
  assign waits    = accesses || op.multiply;

  always_comb begin
    faults     = 1'b1;
    cause      = rv32_pkg::CauseIllegal;
    trap_value = address;
    if (state_q == Memory) begin
      faults = wb_err_i;
      cause  = op.store ? rv32_pkg::CauseStoreFault : rv32_pkg::CauseLoadFault;
    end else if (fetch_failed_q) begin
      cause      = rv32_pkg::CauseFetchFault;
      trap_value = pc_q;
    end else if (op.illegal || (op.csr && csr_illegal) || (op.mret && user_mode)) begin
      trap_value = insn_q;
    end else if (op.ecall || op.ebreak) begin
      cause = op.ebreak ? rv32_pkg::CauseBreakpoint :
              user_mode ? rv32_pkg::CauseUserCall : rv32_pkg::CauseMachineCall;
      trap_value = '0;
    end else if (accesses) begin
      faults = misaligned;
      cause  = op.store ? rv32_pkg::CauseStoreMisaligned : rv32_pkg::CauseLoadMisaligned;
    end else begin
      faults = leaps && address[1];
      cause  = rv32_pkg::CauseFetchMisaligned;
    end
  end

  assign interrupted = state_q == Execute && pending;
  assign ends = (state_q == Execute && !pending && (faults || !waits)) ||
                (state_q == Memory && answered) || (HasM && state_q == Multiply && product_due);
  assign retires = ends && !faults;
  assign traps   = interrupted || (ends && faults);

  rv32_csrs #(.HasM(HasM)) u_csrs (
    .clk_i, .rst_ni, .timer_irq_i, .external_irq_i, .pending_o(pending), .user_mode_o(user_mode),
    .insn_i(insn_q[31:12]), .rs1_i(rs1), .illegal_o(csr_illegal), .value_o(csr_value),
    .retires_i(retires), .csr_i(op.csr), .mret_i(op.mret), .traps_i(traps),
    .interrupted_i(interrupted), .cause_i(cause), .trap_value_i(trap_value), .pc_i(pc_q[31:2]),
    .mtvec_o(handler), .mepc_o(resume)
  );

  // ---- The result, and the next instruction
  logic        redirects;  // the instruction at fetch_q is not the next
  logic [31:0] target;     // the one that is, or else the data's address

  assign rd = retires && op.writes ? insn_q[11:7] : '0;

  always_comb begin
    if (op.load) result = loaded;
    else if (op.multiply) result = multiplied;
    else if (op.csr) result = csr_value;
    else if (op.jump) result = fetch_q;
    else if (op.from_pc) result = address;
    else if (op.lui) result = op.immediate;
    else result = computed;
  end

  assign redirects = traps || (retires && (leaps || op.mret));
  assign target    = traps ? handler : op.mret ? resume : address;

  always_ff @(posedge clk_i) begin
    if (redirects) state_q <= Discard;
    else if (retires) state_q <= Fetch;
    else if (state_q == Execute) state_q <= accesses ? Memory : Multiply;
    if (redirects || state_q == Execute) target_q <= target;

    if (state_q == Discard && answered) begin
      state_q <= Fetch;
      fetch_q <= target_q;
    end

    if (fetched) begin
      state_q        <= Execute;
      insn_q         <= wb_err_i ? '0 : wb_dat_i;
      fetch_failed_q <= wb_err_i;
      pc_q           <= fetch_q;
      fetch_q        <= fetch_q + 32'd4;
    end

    if (!rst_ni) begin
      state_q <= Fetch;
      fetch_q <= ResetPc;
    end
  end

  // ---- The bus. An answer that comes as early as Execute is ignored, and asked for again.
  assign wb_cyc_o = rst_ni && state_q != Multiply && !(state_q == Execute && waits);
  assign wb_stb_o = wb_cyc_o;
  assign wb_we_o  = state_q == Memory && op.store;
  assign wb_adr_o = {state_q == Memory ? target_q[31:2] : fetch_q[31:2], 2'b00};
  assign wb_sel_o = state_q == Memory ? bytes : 4'hf;

  // ---- RVFI
  always_ff @(posedge clk_i) begin
    if (ends) rvfi_order_o <= rvfi_order_o + 64'd1;
    if (ends || traps) rvfi_intr_o <= traps;
    if (!rst_ni) {rvfi_order_o, rvfi_intr_o} <= '0;
  end

  assign rvfi_valid_o     = rst_ni && ends;
  assign rvfi_insn_o      = insn_q;
  assign rvfi_trap_o      = faults;
  assign rvfi_halt_o      = 1'b0;
  assign rvfi_mode_o      = user_mode ? 2'd0 : 2'd3;
  assign rvfi_ixl_o       = 2'd1;
  assign rvfi_rs1_addr_o  = insn_q[19:15];
  assign rvfi_rs2_addr_o  = insn_q[24:20];
  assign rvfi_rs1_rdata_o = fetch_failed_q ? '0 : rs1;
  assign rvfi_rs2_rdata_o = fetch_failed_q ? '0 : rs2;
  assign rvfi_rd_addr_o   = rd;
  assign rvfi_rd_wdata_o  = rd != '0 ? result : '0;
  assign rvfi_pc_rdata_o  = pc_q;
  assign rvfi_pc_wdata_o  = redirects ? target : fetch_q;
  assign rvfi_mem_addr_o  = wb_adr_o;
  assign rvfi_mem_rmask_o = retires && op.load ? bytes : '0;
  assign rvfi_mem_wmask_o = retires && op.store ? bytes : '0;
  assign rvfi_mem_rdata_o = wb_dat_i;
  assign rvfi_mem_wdata_o = wb_dat_o;
endmodule

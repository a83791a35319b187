// What the modules of rv32_core share.
package rv32_pkg;
  // What an instruction is. If `illegal` is high, the rest means nothing.
  typedef struct packed {
    logic        illegal;
    logic        branch;          // a conditional branch
    logic        jump;            // jal or jalr
    logic        load;
    logic        store;
    logic        multiply;        // or divide
    logic        lui;
    logic        csr;             // it reads a CSR, and may write it
    logic        ecall;
    logic        ebreak;
    logic        mret;
    logic        writes;          // it has a destination register
    logic        from_pc;         // its immediate is added to its own address
    logic        with_immediate;  // the ALU takes the immediate in place of rs2
    logic        alternate;       // sub rather than add, or sra rather than srl
    logic [31:0] immediate;
  } decoded_t;

  // Exceptions and interrupts, as mcause numbers them.
  localparam logic [3:0] CauseFetchMisaligned = 4'd0;
  localparam logic [3:0] CauseFetchFault = 4'd1;
  localparam logic [3:0] CauseIllegal = 4'd2;
  localparam logic [3:0] CauseBreakpoint = 4'd3;
  localparam logic [3:0] CauseLoadMisaligned = 4'd4;
  localparam logic [3:0] CauseLoadFault = 4'd5;
  localparam logic [3:0] CauseStoreMisaligned = 4'd6;
  localparam logic [3:0] CauseStoreFault = 4'd7;
  localparam logic [3:0] CauseUserCall = 4'd8;
  localparam logic [3:0] CauseMachineCall = 4'd11;
  localparam logic [3:0] InterruptTimer = 4'd7;
  localparam logic [3:0] InterruptExternal = 4'd11;
endpackage

// The kind of branch that a RISC-V instruction is, if any. Combinational.
//
// Calls and returns follow the hints for return-address stacks: x1 and x5 are the link registers,
// and a jump from one to the other swaps coroutines, which leaves the depth as it is.
module hl_riscv_kind #(
  parameter int          Xlen       = 32,  // 32 or 64
  parameter int          Zcm        = 0,   // the processor has Zcmp or Zcmt
  parameter logic [31:0] TrapReturn = 0    // a custom instruction that returns from a trap, or 0
) (
  input  logic [31:0] insn_i,      // a legal instruction; if compressed, its upper half is 0
  output logic        branches_o,  // it is a branch of some kind
  output logic [3:0]  kind_o       // KindTaken for any conditional branch
);
  function automatic logic is_link(input logic [4:0] number);
    is_link = number == 5'd1 || number == 5'd5;
  endfunction

  logic [4:0] rd;           // the destination register
  logic [4:0] rs1;          // the first source register
  logic [4:0] c_opcode;     // of a compressed instruction
  logic       wide;         // it is not compressed
  logic       conditional;  // a conditional branch
  logic       direct;       // a jump or call to a fixed target
  logic       indirect;     // a jump, call or return through a register
  logic       privileged;   // a standard system instruction that is no CSR access
  logic       trap_return;  // a return from a trap
  logic       table_jump;   // a jump or call through Zcmt's table
  logic       pop_return;   // Zcmp's pop and return
  logic       links;        // it writes its return address to a link register
  logic       from_link;    // its target comes from a link register
  logic       swaps;        // given `links`: its target comes from the other link register

  assign wide     = insn_i[1:0] == 2'b11;
  assign c_opcode = {insn_i[1:0], insn_i[15:13]};  // quadrant, funct3
  assign rd       = insn_i[11:7];                  // where c.jr and c.jalr have their rs1
  assign rs1      = insn_i[19:15];

  // beq, bne, blt, bge, bltu, bgeu; c.beqz, c.bnez
  assign conditional = insn_i[6:0] == 7'h63 || c_opcode[4:1] == 4'b01_11;
  // jal; c.j; c.jal, which is c.addiw on RV64
  assign direct = insn_i[6:0] == 7'h6f || c_opcode == 5'b01_101 ||
                  (Xlen == 32 && c_opcode == 5'b01_001);
  // jalr; c.jr and c.jalr, which are c.ebreak without an rs1
  assign indirect = insn_i[6:0] == 7'h67 ||
                    (c_opcode == 5'b10_100 && insn_i[6:2] == '0 && rd != '0);
  // uret, sret, mret and mnret differ only in bits 30:28; dret alone has bits 30:27 all set.
  // Vendors' own instructions have bit 31.
  assign privileged  = insn_i[6:0] == 7'h73 && insn_i[14:12] == '0 && !insn_i[31];
  assign trap_return = (privileged && (insn_i[27:20] == 8'h02 || insn_i[30:27] == '1)) ||
                       (TrapReturn != '0 && insn_i == TrapReturn);
  // cm.jt, cm.jalt; cm.popret, cm.popretz
  assign table_jump = Zcm != 0 && c_opcode == 5'b10_101 && insn_i[12:10] == 3'd0;
  assign pop_return = Zcm != 0 && c_opcode == 5'b10_101 && insn_i[12:10] == 3'd7 && !insn_i[8];

  assign links     = wide ? is_link(rd) : insn_i[0] ? !insn_i[15] : insn_i[12];
  assign from_link = is_link(wide ? rs1 : rd);
  assign swaps     = from_link && (wide ? rs1[2] != rd[2] : rd[2]);

  assign branches_o = conditional || direct || indirect || trap_return || table_jump || pop_return;

  always_comb begin
    if (trap_return) kind_o = hl_pkg::KindTrapRet;
    else if (pop_return) kind_o = hl_pkg::KindRet;
    else if (table_jump) kind_o = insn_i[9:7] == '0 ? hl_pkg::KindIjump : hl_pkg::KindIcall;
    else if (direct) kind_o = links ? hl_pkg::KindCall : hl_pkg::KindJump;
    else if (!indirect) kind_o = hl_pkg::KindTaken;
    else if (links) kind_o = swaps ? hl_pkg::KindIjump : hl_pkg::KindIcall;
    else kind_o = from_link ? hl_pkg::KindRet : hl_pkg::KindIjump;
  end
endmodule

// Says what an RV32IM instruction is. Combinational. With no caches and nothing to wait for, fence,
// fence.i and wfi are legal and do nothing.
module rv32_decoder #(
  parameter bit HasM = 1'b1
) (
  input  logic [31:0]        insn_i,
  output rv32_pkg::decoded_t op_o
);
  localparam logic [6:0] Load = 7'h03;
  localparam logic [6:0] Fence = 7'h0f;
  localparam logic [6:0] OpImmediate = 7'h13;
  localparam logic [6:0] Auipc = 7'h17;
  localparam logic [6:0] Store = 7'h23;
  localparam logic [6:0] Op = 7'h33;
  localparam logic [6:0] Lui = 7'h37;
  localparam logic [6:0] Branch = 7'h63;
  localparam logic [6:0] Jalr = 7'h67;
  localparam logic [6:0] Jal = 7'h6f;
  localparam logic [6:0] System = 7'h73;
  localparam logic [31:0] Ecall = 32'h0000_0073;
  localparam logic [31:0] Ebreak = 32'h0010_0073;
  localparam logic [31:0] Wfi = 32'h1050_0073;
  localparam logic [31:0] Mret = 32'h3020_0073;

  logic [6:0]  opcode;
  logic [2:0]  funct3;
  logic [6:0]  funct7;
  logic [31:0] immediate;
  logic        legal;

  assign opcode = insn_i[6:0];
  assign funct3 = insn_i[14:12];
  assign funct7 = insn_i[31:25];

  always_comb begin
    case (opcode)
      Lui, Auipc: immediate = {insn_i[31:12], 12'd0};
      Jal:        immediate = {{12{insn_i[31]}}, insn_i[19:12], insn_i[20], insn_i[30:21], 1'b0};
      Branch:     immediate = {{20{insn_i[31]}}, insn_i[7], insn_i[30:25], insn_i[11:8], 1'b0};
      Store:      immediate = {{20{insn_i[31]}}, insn_i[31:25], insn_i[11:7]};
      default:    immediate = {{20{insn_i[31]}}, insn_i[31:20]};
    endcase

    case (opcode)
      Lui, Auipc, Jal: legal = 1'b1;
      Jalr:        legal = funct3 == 3'd0;
      Branch:      legal = funct3 != 3'd2 && funct3 != 3'd3;
      Load:        legal = funct3 != 3'd3 && funct3 < 3'd6;
      Store:       legal = funct3 < 3'd3;
      Fence:       legal = funct3 < 3'd2;
      OpImmediate: legal = funct3[1:0] != 2'd1 || funct7 == '0 || (funct7 == 7'h20 && funct3[2]);
      Op:          legal = funct7 <= 7'(HasM) ||
                           (funct7 == 7'h20 && (funct3 == 3'd0 || funct3 == 3'd5));
      System:      legal = funct3[1:0] != '0 || insn_i == Ecall || insn_i == Ebreak ||
                           insn_i == Wfi || insn_i == Mret;
      default:     legal = 1'b0;
    endcase
  end

  assign op_o.illegal        = !legal;
  assign op_o.branch         = opcode == Branch;
  assign op_o.jump           = opcode == Jal || opcode == Jalr;
  assign op_o.load           = opcode == Load;
  assign op_o.store          = opcode == Store;
  assign op_o.multiply       = HasM && opcode == Op && funct7[0];
  assign op_o.lui            = opcode == Lui;
  assign op_o.csr            = opcode == System && funct3 != '0;
  assign op_o.ecall          = insn_i == Ecall;
  assign op_o.ebreak         = insn_i == Ebreak;
  assign op_o.mret           = insn_i == Mret;
  assign op_o.writes         = opcode != Branch && opcode != Store && opcode != Fence;
  assign op_o.from_pc        = opcode == Auipc || opcode == Jal || opcode == Branch;
  assign op_o.with_immediate = opcode == OpImmediate;
  assign op_o.alternate      = funct7[5] && (opcode == Op || funct3 == 3'd5);
  assign op_o.immediate      = immediate;
endmodule

// Arithmetic, logic, shifts, and the conditions of branches. Combinational.
module rv32_alu (
  input  logic [2:0]  funct3_i,
  input  logic        alternate_i,  // sub rather than add, or sra rather than srl
  input  logic        branch_i,     // funct3_i is a branch's
  input  logic [31:0] a_i,
  input  logic [31:0] b_i,
  output logic [31:0] result_o,
  output logic        holds_o       // the branch's condition is true
);
  function automatic logic [31:0] reversed(input logic [31:0] word);
    for (int i = 0; i < 32; i++) reversed[i] = word[31-i];
  endfunction

  // One adder serves sums, differences and comparisons.
  logic        subtracts;
  logic        carry;        // of a subtraction: a_i >= b_i, unsigned
  logic        is_unsigned;  // the comparison is
  logic        less;
  logic [31:0] sum;

  assign subtracts    = branch_i || alternate_i || funct3_i[1];
  assign {carry, sum} = {1'b0, a_i} + {1'b0, b_i ^ {32{subtracts}}} + 33'(subtracts);
  assign is_unsigned  = branch_i ? funct3_i[1] : funct3_i[0];
  assign less         = !carry ^ (!is_unsigned && a_i[31] != b_i[31]);
  assign holds_o      = (funct3_i[2] ? less : a_i == b_i) ^ funct3_i[0];

  // One shifter serves both ways: a left shift is a right shift of the reversed word.
  logic [32:0] unshifted;  // with the bit that is shifted in on top
  logic [31:0] shifted;

  assign unshifted = {alternate_i && a_i[31], funct3_i[2] ? a_i : reversed(a_i)};
  assign shifted   = 32'({$signed(unshifted) >>> b_i[4:0]});

  always_comb begin
    case (funct3_i)
      3'd0:       result_o = sum;
      3'd1:       result_o = reversed(shifted);
      3'd2, 3'd3: result_o = 32'(less);
      3'd4:       result_o = a_i ^ b_i;
      3'd5:       result_o = shifted;
      3'd6:       result_o = a_i | b_i;
      default:    result_o = a_i & b_i;
    endcase
  end
endmodule

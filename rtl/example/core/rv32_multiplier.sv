// The M extension, one bit in each cycle. It works on magnitudes, and gives the result its sign at
// the end. The inputs must hold from the cycle before run_i rises until done_o, 32 cycles after.
module rv32_multiplier (
  input  logic        clk_i,
  input  logic        run_i,
  input  logic [2:0]  funct3_i,  // mul, mulh, mulhsu, mulhu, div, divu, rem, remu
  input  logic [31:0] a_i,
  input  logic [31:0] b_i,
  output logic        done_o,
  output logic [31:0] result_o
);
  function automatic logic [31:0] negated_if(input logic negates, input logic [31:0] word);
    negated_if = (word ^ {32{negates}}) + 32'(negates);
  endfunction

  logic        divides;
  logic        a_negative;  // the low half of a product is the same either way, so mul is unsigned
  logic        b_negative;
  logic [31:0] b_magnitude;

  assign divides     = funct3_i[2];
  assign a_negative  = a_i[31] && (divides ? !funct3_i[0] : funct3_i[1] != funct3_i[0]);
  assign b_negative  = b_i[31] && (divides ? !funct3_i[0] : funct3_i[1:0] == 2'd1);
  assign b_magnitude = negated_if(b_negative, b_i);

  logic [5:0]  steps_q;
  logic [31:0] high_q;      // becomes the product's high half, or the remainder
  logic [31:0] low_q;       // starts as a_i's magnitude; becomes the low half, or the quotient
  logic [32:0] sum;         // a step of a multiplication
  logic [32:0] difference;  // a step of a division; negative if the divisor does not go in

  assign sum        = {1'b0, high_q} + {1'b0, low_q[0] ? b_magnitude : 32'd0};
  assign difference = {high_q, low_q[31]} - {1'b0, b_magnitude};

  always_ff @(posedge clk_i) begin
    steps_q <= run_i ? steps_q + 6'd1 : '0;
    if (!run_i) {high_q, low_q} <= {32'd0, negated_if(a_negative, a_i)};
    else if (!divides) {high_q, low_q} <= {sum, low_q[31:1]};
    else if (difference[32]) {high_q, low_q} <= {high_q[30:0], low_q, 1'b0};
    else {high_q, low_q} <= {difference[31:0], low_q[30:0], 1'b1};
  end

  logic wants_high;  // the result is in high_q
  logic negative;    // it must be negated; x / 0 is all ones whatever x's sign
  logic carries;     // the 1 that a negation adds reaches it

  assign wants_high = divides ? funct3_i[1] : funct3_i[1:0] != '0;
  assign negative   = divides && wants_high ? a_negative : a_negative != b_negative && b_i != '0;
  assign carries    = negative && (divides || low_q == '0);
  assign result_o   = ((wants_high ? high_q : low_q) ^ {32{negative}}) + 32'(carries);
  assign done_o     = steps_q[5];
endmodule

// Keeps the scale and the random numbers, and turns a weight into a step: weight / 2^scale,
// rounded up or down at random so that it has no bias. Latency 1 cycle.
//
// If every weight is 1, one try in each block of 2^scale is picked, and the generator moves on at
// the end of the block. Otherwise it does after each try. Nothing else moves it, which is why the
// table's contents do not depend on when paths arrive.
module hl_scaler #(
  parameter int          StepBits   = 1,  // 1 if every weight is 1, else 32 or more
  parameter int          RandomBits = 16,
  parameter logic [31:0] Seed       = 1
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,
  input  logic [StepBits-1:0]   weight_i,
  output logic [StepBits-1:0]   step_o,
  output logic [RandomBits-1:0] random_o,  // for admitting the path whose step is shown
  input  logic                  tried_i,   // that path is being tried
  input  logic                  halved_i,
  output logic [4:0]            scale_o,
  output logic                  at_limit_o
);
  localparam logic [63:0] FirstRandom = hl_pkg::random_constant(Seed);

  logic [63:0] random_q, random_d, stirred;
  logic [30:0] fraction_q;  // the low `scale` bits are set
  logic        moves_on;

  // A xorshift generator with period 2^64 - 1. Each new bit is a sum of four: one LUT4.
  assign stirred  = random_q ^ (random_q << 7);
  assign random_d = moves_on ? stirred ^ (stirred >> 9) : random_q;

  // Rounding uses the low half, so admission starts on the high half.
  assign random_o   = RandomBits'({random_q[31:0], random_q[63:32]});
  assign at_limit_o = fraction_q[30];

  always_ff @(posedge clk_i) begin
    random_q <= rst_ni ? random_d : FirstRandom;
    if (!rst_ni) {scale_o, fraction_q} <= '0;
    else if (halved_i) {scale_o, fraction_q} <= {scale_o + 1'b1, fraction_q[29:0], 1'b1};
  end

  if (StepBits == 1) begin : g_count
    logic [30:0] tries_q, tries_d;
    assign tries_d  = tries_q + 31'(tried_i);
    assign moves_on = tried_i && (~tries_q & fraction_q) == '0;
    always_ff @(posedge clk_i) begin
      tries_q <= rst_ni ? tries_d : '0;
      step_o  <= weight_i && ((tries_d ^ random_d[30:0]) & fraction_q) == '0;
    end
  end else begin : g_instructions
    logic [StepBits:0] dithered;
    assign moves_on = tried_i;
    assign dithered = {1'b0, weight_i} + (StepBits + 1)'({random_d[30:0] & fraction_q});
    always_ff @(posedge clk_i) step_o <= StepBits'(dithered >> scale_o);
  end
endmodule

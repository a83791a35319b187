// Keeps the scale and the random numbers, and turns a weight into a step: weight / 2^scale, rounded
// up or down at random so that it has no bias. Latency 1 cycle; takes a weight in every cycle, with
// no handshake.
//
// If every weight is 1, the tries (see hl_table) are cut into blocks of 2^scale. One try in each
// block, picked at random, gets a step of 1, and the generator advances at the block's end. At
// scale 2, for example:
//
//   step   0 0 1 0 | 1 0 0 0 | 0 0 0 1
//
// With other weights, `scale` random bits are added before the division, and the generator advances
// after each try. So it is too with a FirstScale, at which a table that drains stays: its picks
// must be independent of each other.
//
// A try is made before it is known whether the path ahead overflows. So the block and the generator
// both start afresh when the scale rises, which erases the tries made too early. Nothing else moves
// them, which is why the table's contents do not depend on when paths arrive.
module hl_scaler #(
  parameter int          StepBits   = 1,  // 1 if every weight is 1, else 32 or more
  parameter int          RandomBits = 16,
  parameter int          FirstScale = 0,
  parameter logic [31:0] Seed       = 1
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,
  input  logic                  try_i,        // a path needs its step
  input  logic [StepBits-1:0]   weight_i,     // its weight
  output logic [StepBits-1:0]   step_o,       // what it adds to a counter
  output logic [RandomBits-1:0] random_o,     // for admitting it; see hl_policy
  input  logic                  increment_i,  // raise the scale; no try in this cycle or the next
  output logic [4:0]            scale_o,      // a count of 1 stands for 2^scale_o
  output logic                  at_limit_o    // the scale is 31, and must not rise
);
  localparam logic [63:0] FirstRandom = hl_pkg::random_constant(Seed);

  logic [63:0]           random_q;     // the generator's state
  logic [30:0]           high_mask_q;  // all but the low `scale` bits are set
  logic [RandomBits-1:0] admit_bits;   // the random bits for admission
  logic                  restart_q;    // start the generator and the block afresh
  logic                  advance;      // the generator steps in this cycle

  // Rounding uses the low half, so admission starts on the high half.
  assign admit_bits = RandomBits'({random_q[31:0], random_q[63:32]});
  assign at_limit_o = !high_mask_q[30];

  always_ff @(posedge clk_i) begin
    restart_q <= increment_i || !rst_ni;
    if (!rst_ni) {scale_o, high_mask_q} <= {5'(FirstScale), {31{1'b1}} << FirstScale};
    else if (increment_i) {scale_o, high_mask_q} <= {scale_o + 1'b1, high_mask_q << 1};

    // A linear-feedback shift register with period 2^64 - 1. It moves 8 places at a time, and costs
    // 8 LUT4.
    if (restart_q) random_q <= FirstRandom;
    else if (advance) begin
      random_q <= {random_q[0+:8] ^ random_q[17+:8] ^ random_q[28+:8] ^ random_q[47+:8],
                   random_q[63:8]};
    end
  end

  if (StepBits == 1 && FirstScale > 0) begin : g_picks
    logic unused;

    assign advance  = try_i;
    assign random_o = '0;
    assign unused   = ^{weight_i, admit_bits, high_mask_q[29:0]};

    always_ff @(posedge clk_i) step_o <= &random_q[FirstScale-1:0];
  end else if (StepBits == 1) begin : g_count
    logic [30:0] position_q;   // tries so far in this block
    logic        last_q;       // the next try is the block's last
    logic        nearly_last;  // the one after it is
    logic        unused_weight;

    // Sets every bit above the lowest 1.
    function automatic logic [RandomBits-1:0] filled_upwards(input logic [RandomBits-1:0] bits);
      filled_upwards = bits;
      for (int shift = 1; shift < RandomBits; shift *= 2) begin
        filled_upwards = filled_upwards | filled_upwards << shift;
      end
    endfunction

    // Only the carry of this sum is used, and that costs no LUT.
    assign nearly_last   = 1'(({1'b0, position_q[30:1]} + {1'b0, high_mask_q[30:1]} + 31'd1) >> 30);
    assign advance       = try_i && last_q;
    assign unused_weight = weight_i;

    always_ff @(posedge clk_i) begin
      if (restart_q || try_i) begin
        position_q <= restart_q || last_q ? '0 : position_q + 1'b1;
        last_q     <= restart_q || last_q ? high_mask_q[0] : nearly_last;
      end
      step_o <= ((position_q ^ random_q[30:0]) & ~high_mask_q) == '0;
      random_o <= filled_upwards(admit_bits);
    end
  end else begin : g_instructions
    logic [StepBits:0] dithered;  // the weight plus a random number below 2^scale

    assign advance  = try_i;
    assign dithered = {1'b0, weight_i} + (StepBits + 1)'({random_q[30:0] & ~high_mask_q});

    always_ff @(posedge clk_i) {step_o, random_o} <= {StepBits'(dithered >> scale_o), admit_bits};
  end
endmodule

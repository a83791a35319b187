// Keeps the scale and the random numbers, and turns a weight into a step: weight / 2^scale,
// rounded up or down at random so that it has no bias. Latency 1 cycle.
//
// If every weight is 1, one try in each block of 2^scale is picked, and the generator moves on at
// the end of the block. Otherwise it does after each try. A try is made before it is known whether
// the path ahead overflows, so both start afresh when the scale rises. Nothing else moves them,
// which is why the table's contents do not depend on when paths arrive.
module hl_scaler #(
  parameter int          StepBits   = 1,  // 1 if every weight is 1, else 32 or more
  parameter int          RandomBits = 16,
  parameter logic [31:0] Seed       = 1
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,
  input  logic                  try_i,
  input  logic [StepBits-1:0]   weight_i,
  output logic [StepBits-1:0]   step_o,
  output logic [RandomBits-1:0] random_o,  // for admitting that path; see hl_policy
  input  logic                  rise_i,    // no try may come in this cycle or the next
  output logic [4:0]            scale_o,
  output logic                  at_limit_o
);
  localparam logic [63:0] FirstRandom = hl_pkg::random_constant(Seed);

  logic [63:0]           random_q;
  logic [30:0]           whole_q;  // all but the low `scale` bits are set
  logic [RandomBits-1:0] spare;
  logic                  restart_q, moves_on;

  // Rounding uses the low half, so admission starts on the high half.
  assign spare      = RandomBits'({random_q[31:0], random_q[63:32]});
  assign at_limit_o = !whole_q[30];

  always_ff @(posedge clk_i) begin
    restart_q <= rise_i || !rst_ni;
    if (!rst_ni) {scale_o, whole_q} <= {5'd0, {31{1'b1}}};
    else if (rise_i) {scale_o, whole_q} <= {scale_o + 1'b1, whole_q << 1};

    // A shift register with period 2^64 - 1 that moves 8 places at a time, for 8 LUT4.
    if (restart_q) random_q <= FirstRandom;
    else if (moves_on) begin
      random_q <= {random_q[0+:8] ^ random_q[17+:8] ^ random_q[28+:8] ^ random_q[47+:8],
                   random_q[63:8]};
    end
  end

  if (StepBits == 1) begin : g_count
    logic [30:0] place_q;  // in the block
    logic        last_q, nearly_last, unused_weight;

    // Only the carry of this sum is used, and that costs no LUT.
    assign nearly_last   = 1'(({1'b0, place_q[30:1]} + {1'b0, whole_q[30:1]} + 31'd1) >> 30);
    assign moves_on      = try_i && last_q;
    assign unused_weight = weight_i;

    always_ff @(posedge clk_i) begin
      if (restart_q || try_i) begin
        place_q <= restart_q || last_q ? '0 : place_q + 1'b1;
        last_q  <= restart_q || last_q ? whole_q[0] : nearly_last;
      end
      step_o <= ((place_q ^ random_q[30:0]) & ~whole_q) == '0;
      for (int i = 0; i < RandomBits; i++) random_o[i] <= spare << (RandomBits - 1 - i) != '0;
    end
  end else begin : g_instructions
    logic [StepBits:0] dithered;

    assign moves_on = try_i;
    assign dithered = {1'b0, weight_i} + (StepBits + 1)'({random_q[30:0] & ~whole_q});

    always_ff @(posedge clk_i) {step_o, random_o} <= {StepBits'(dithered >> scale_o), spare};
  end
endmodule

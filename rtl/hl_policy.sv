// The replacement policy: whether a path that missed may replace an entry with this count, and
// whether it then takes the count over. Combinational. models/policy/ explains each policy.
module hl_policy #(
  parameter int Policy      = 0,
  parameter int CounterBits = 16,
  parameter int StepBits    = 1
) (
  input  logic [CounterBits-1:0] count_i,    // of the entry that would be replaced
  input  logic [StepBits-1:0]    step_i,     // the outputs matter only when this is not 0
  input  logic [CounterBits-1:0] random_i,   // from hl_scaler
  output logic                   admits_o,   // the path may replace the entry
  output logic                   inherits_o  // it then starts from count_i, not from 0
);
  assign inherits_o = Policy == hl_pkg::PolicyAdmit || Policy == hl_pkg::PolicySpaceSaving;

  // `admit` draws a random number with as many bits as the count has, and admits the path if that
  // is below the step. A count of 5 has 3 bits, so a step of 1 replaces it one time in 8.
  if (Policy == hl_pkg::PolicyAdmit && StepBits == 1) begin : g_admit_one
    // The draw is 0 if the whole count lies below the lowest random 1. hl_scaler has set all bits
    // above that one, a cycle ahead and once for all ways.
    logic unused;
    assign unused   = step_i;
    assign admits_o = (count_i & random_i) == '0;
  end else if (Policy == hl_pkg::PolicyAdmit) begin : g_admit
    logic [CounterBits-1:0] mask;  // ones up to the count's highest 1
    logic [CounterBits-1:0] draw;  // a random number of that many bits

    always_comb begin
      mask = count_i;
      for (int shift = 1; shift < CounterBits; shift *= 2) mask = mask | (mask >> shift);
    end

    assign draw     = random_i & mask;
    assign admits_o = 64'(draw) < 64'(step_i);
  end else if (Policy == hl_pkg::PolicyLfu || Policy == hl_pkg::PolicySpaceSaving) begin : g_always
    logic unused;
    assign unused   = ^{count_i, step_i, random_i};
    assign admits_o = 1'b1;
  end else begin : g_bad_policy
    $error("unknown Policy");
  end
endmodule

// The replacement policy: whether a path that missed may replace an entry with this count, and
// whether it then takes the count over. Combinational. models/policy/ explains each policy.
module hl_policy #(
  parameter int Policy      = 0,
  parameter int CounterBits = 16,
  parameter int StepBits    = 1
) (
  input  logic [CounterBits-1:0] count_i,
  input  logic [StepBits-1:0]    step_i,  // the outputs matter only when this is not 0
  input  logic [CounterBits-1:0] random_i,
  output logic                   admits_o,
  output logic                   inherits_o
);
  assign inherits_o = Policy == hl_pkg::PolicyAdmit || Policy == hl_pkg::PolicySpaceSaving;

  // A ticket has as many random bits as the count has significant ones, and must be below the step.
  if (Policy == hl_pkg::PolicyAdmit && StepBits == 1) begin : g_admit_one
    // The ticket is 0 if the whole count lies below the lowest random 1. hl_scaler has set all
    // bits above that one, a cycle ahead and once for all ways.
    logic unused;
    assign unused   = step_i;
    assign admits_o = (count_i & random_i) == '0;
  end else if (Policy == hl_pkg::PolicyAdmit) begin : g_admit
    logic [CounterBits-1:0] mask, ticket;

    always_comb begin
      mask = count_i;
      for (int shift = 1; shift < CounterBits; shift *= 2) mask = mask | (mask >> shift);
    end

    assign ticket   = random_i & mask;
    assign admits_o = 64'(ticket) < 64'(step_i);
  end else if (Policy == hl_pkg::PolicyLfu || Policy == hl_pkg::PolicySpaceSaving) begin : g_always
    logic unused;
    assign unused   = ^{count_i, step_i, random_i};
    assign admits_o = 1'b1;
  end else begin : g_bad_policy
    $error("unknown Policy");
  end
endmodule

// Says when an update takes an estimate from below 2^threshold to that or more. Latency 2 cycles;
// a new threshold or scale takes 2 more to apply.
module hl_alarm #(
  parameter int Ways        = 4,
  parameter int CounterBits = 16,
  parameter int StepBits    = 1,
  parameter int UnitBits    = 0   // an estimate is count << scale << UnitBits
) (
  input  logic                        clk_i,
  input  logic                        rst_ni,
  input  logic [5:0]                  threshold_i,
  input  logic [4:0]                  scale_i,
  input  logic [Ways-1:0]             writes_i,
  input  logic [Ways*CounterBits-1:0] bases_i,  // each way's count before the step
  input  logic [Ways*CounterBits-1:0] sums_i,   // and after
  output logic                        hot_o
);
  logic signed [6:0] gap_q;
  logic [CounterBits-1:0] cool_q;  // the greatest count that is below the threshold
  logic [Ways-1:0] crosses, crosses_q, writes_q;

  for (genvar way = 0; way < Ways; way++) begin : g_way
    logic [CounterBits-1:0] base, sum;
    assign base = bases_i[way*CounterBits+:CounterBits];
    assign sum  = sums_i[way*CounterBits+:CounterBits];
    assign crosses[way] = StepBits == 1 ? base == cool_q
                                        : (base & ~cool_q) == '0 && (sum & ~cool_q) != '0;
  end

  always_ff @(posedge clk_i) begin
    gap_q     <= 7'(threshold_i) - 7'(scale_i);
    cool_q    <= gap_q[6] ? '0 : CounterBits'(~({80{1'b1}} << gap_q[5:0]) >> UnitBits);
    crosses_q <= crosses;
    writes_q  <= writes_i;
    hot_o     <= (crosses_q & writes_q) != '0;
    if (!rst_ni) {writes_q, hot_o} <= '0;
  end
endmodule

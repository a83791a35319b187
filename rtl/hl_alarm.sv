// Says when an update takes an estimate from below 2^threshold to that or more. Latency 2 cycles; a
// new threshold or scale takes 2 more to apply. Watches every cycle's update, with no handshake.
//
// The threshold is converted to counts, so that no count need be shifted. With a threshold of 2^10
// at scale 3, an entry crosses it when its count passes 127.
module hl_alarm #(
  parameter int Ways        = 4,
  parameter int CounterBits = 16,
  parameter int StepBits    = 1,
  parameter int UnitBits    = 0  // an estimate is count << scale << UnitBits
) (
  input  logic                        clk_i,
  input  logic                        rst_ni,
  input  logic [5:0]                  threshold_i,  // log2 of the threshold
  input  logic [4:0]                  scale_i,
  input  logic [Ways-1:0]             writes_i,     // by way: it is updated in this cycle
  input  logic [Ways*CounterBits-1:0] bases_i,      // each way's count before the step
  input  logic [Ways*CounterBits-1:0] sums_i,       // and after
  output logic [CounterBits-1:0]      max_below_o,  // the greatest count below the threshold
  output logic                        hot_o         // a pulse for each crossing
);
  logic signed [6:0]      exponent_q;   // threshold - scale
  logic [Ways-1:0]        crosses;      // by way: its step would cross the threshold
  logic [Ways-1:0]        crosses_q;    // the same, a cycle later
  logic [Ways-1:0]        writes_q;     // writes_i, a cycle later

  for (genvar way = 0; way < Ways; way++) begin : g_way
    logic [CounterBits-1:0] base;  // this way's count before the step
    logic [CounterBits-1:0] sum;   // and after
    assign base = bases_i[way*CounterBits+:CounterBits];
    assign sum  = sums_i[way*CounterBits+:CounterBits];
    assign crosses[way] = StepBits == 1 ? base == max_below_o
                                        : (base & ~max_below_o) == '0 && (sum & ~max_below_o) != '0;
  end

  always_ff @(posedge clk_i) begin
    exponent_q  <= 7'(threshold_i) - 7'(scale_i);
    max_below_o <= exponent_q[6] ? '0 :
                   CounterBits'(~({(CounterBits + UnitBits){1'b1}} << exponent_q[5:0]) >> UnitBits);
    crosses_q   <= crosses;
    writes_q    <= writes_i;
    hot_o       <= (crosses_q & writes_q) != '0;
    if (!rst_ni) {writes_q, hot_o} <= '0;
  end
endmodule

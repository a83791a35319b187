// Three 32-bit counts of events, for the price of one adder and with no multiplexer to read them.
//
//   +--> add tally --> count_o --> ring --> ring --+
//   +----------------------------------------------+
//
// The counts go round a ring, and each passes the adder in every third cycle. Meanwhile its events
// gather in a 2-bit tally. A count on show lacks only the events of the last cycle.
module hl_counts (
  input  logic        clk_i,
  input  logic        clear_i,
  input  logic [2:0]  events_i,
  output logic [2:0]  shown_o,  // one bit is set: whose count that is
  output logic [31:0] count_o,
  output logic        wrapped_o  // since clear_i
);
  logic [2:0] added;
  logic [5:0] tallies_q;
  logic [1:0] tally;
  logic [31:0] second_q, third_q;
  logic carry_q;

  assign added = {shown_o[1:0], shown_o[2]};
  assign tally = added[0] ? tallies_q[1:0] : added[1] ? tallies_q[3:2] : tallies_q[5:4];

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 3; i++) begin
      tallies_q[2*i+:2] <= (added[i] ? 2'd0 : tallies_q[2*i+:2]) + 2'(events_i[i]);
    end
    {carry_q, count_o}  <= {1'b0, third_q} + 33'(tally);
    {second_q, third_q} <= {count_o, second_q};
    shown_o             <= added;
    wrapped_o           <= wrapped_o || carry_q;
    if (clear_i) begin
      {tallies_q, count_o, second_q, third_q, carry_q, wrapped_o} <= '0;
      shown_o <= 3'b001;
    end
  end

`ifdef FORMAL
  // Three plain counters, which the ring and the tallies must add up to.
  logic f_begun_q = 1'b0;
  logic [2:0] f_wrapped_q, f_wrapping;
  always @(posedge clk_i) f_begun_q <= 1'b1;

  for (genvar i = 0; i < 3; i++) begin : g_plain
    logic [31:0] plain_q, held, sum;
    assign held = shown_o[i] ? count_o : added[i] ? third_q : second_q;
    assign {f_wrapping[i], sum} = 33'(held) + 33'(tallies_q[2*i+:2]);
    always @(posedge clk_i) begin
      plain_q        <= clear_i ? '0 : plain_q + 32'(events_i[i]);
      f_wrapped_q[i] <= !clear_i && (f_wrapped_q[i] || (events_i[i] && plain_q == '1));
      if (f_begun_q) begin
        assert (plain_q == sum);
        assert (tallies_q[2*i+:2] <= (shown_o[i] ? 1 : added[i] ? 3 : 2));
      end
    end
  end

  always @(posedge clk_i) begin
    if (!f_begun_q) assume (clear_i);
    if (f_begun_q) shows_one: assert ($onehot(shown_o));
    if (f_begun_q) notes_a_wrap: assert (|f_wrapped_q == (wrapped_o || carry_q || |f_wrapping));
    full_tally: cover (f_begun_q && tally == 3 && count_o != '0);
  end
`endif
endmodule

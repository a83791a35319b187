// Three 32-bit event counters that share one adder, and need no multiplexer to be read. Each takes
// Lanes events in every cycle, with no handshake.
//
//   +--> add pending events --> count_o --> second_q --> third_q --+
//   +--------------------------------------------------------------+
//
// The three counts rotate through three registers, so each passes the adder in every third cycle.
// In between, its events add up in a small counter. A reader waits up to 2 cycles for the count
// that it wants to reach count_o, which then lacks only the events of the last cycle.
module hl_counts #(
  parameter int Lanes = 1
) (
  input  logic               clk_i,
  input  logic               clear_i,
  input  logic [3*Lanes-1:0] events_i,  // each bit of the i-th third adds 1 to count i
  output logic [2:0]         which_o,   // one-hot: the count that is in count_o
  output logic [31:0]        count_o,
  output logic               wrapped_o  // a count has passed 2^32 since clear_i
);
  localparam int Bits = $clog2(3 * Lanes + 1);  // enough for three cycles' events

  function automatic logic [Bits-1:0] ones(input logic [Lanes-1:0] events);
    ones = '0;
    for (int i = 0; i < Lanes; i++) ones = ones + Bits'(events[i]);
  endfunction

  logic [3*Bits-1:0] pending_q;  // for each count: its events that are not yet added
  logic [Bits-1:0]   addend;     // those of the count at the adder

  logic [2:0]  at_adder;   // one-hot: the count that is in third_q
  logic [31:0] second_q;   // the count that left count_o a cycle ago
  logic [31:0] third_q;    // the count that reaches it next
  logic        carry_q;    // the last addition wrapped

  assign at_adder = {which_o[1:0], which_o[2]};
  assign addend   = at_adder[0] ? pending_q[0+:Bits] :
                    at_adder[1] ? pending_q[Bits+:Bits] : pending_q[2*Bits+:Bits];

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 3; i++) begin
      pending_q[Bits*i+:Bits] <= (at_adder[i] ? '0 : pending_q[Bits*i+:Bits]) +
                                 ones(events_i[Lanes*i+:Lanes]);
    end
    {carry_q, count_o}  <= {1'b0, third_q} + 33'(addend);
    {second_q, third_q} <= {count_o, second_q};
    which_o   <= at_adder;
    wrapped_o <= wrapped_o || carry_q;
    if (clear_i) begin
      {pending_q, count_o, second_q, third_q, carry_q, wrapped_o} <= '0;
      which_o <= 3'b001;
    end
  end

`ifdef FORMAL
  // Three plain counters, which the rotating counts and their pending events must add up to.
  logic       f_started_q = 1'b0;  // there was a previous cycle
  logic [2:0] f_wrapped_q;  // by count: its plain counter has wrapped
  logic [2:0] f_wrapping;   // by count: adding its pending events would wrap it
  always @(posedge clk_i) f_started_q <= 1'b1;

  for (genvar i = 0; i < 3; i++) begin : g_plain
    logic [31:0] plain_q;  // the reference counter
    logic [31:0] held;     // this count, wherever it is in the rotation
    logic [31:0] sum;      // with its pending events
    logic [32:0] grown;    // the reference with this cycle's events
    assign held = which_o[i] ? count_o : at_adder[i] ? third_q : second_q;
    assign {f_wrapping[i], sum} = 33'(held) + 33'(pending_q[Bits*i+:Bits]);
    assign grown = 33'(plain_q) + 33'($countones(events_i[Lanes*i+:Lanes]));
    always @(posedge clk_i) begin
      plain_q        <= clear_i ? '0 : grown[31:0];
      f_wrapped_q[i] <= !clear_i && (f_wrapped_q[i] || grown[32]);
      if (f_started_q) begin
        assert (plain_q == sum);
        assert (pending_q[Bits*i+:Bits] <= Lanes * (which_o[i] ? 1 : at_adder[i] ? 3 : 2));
      end
    end
  end

  always @(posedge clk_i) begin
    if (!f_started_q) assume (clear_i);
    if (f_started_q) shows_one: assert ($onehot(which_o));
    if (f_started_q) notes_a_wrap: assert (|f_wrapped_q == (wrapped_o || carry_q || |f_wrapping));
    most_pending: cover (f_started_q && addend == 3 * Lanes && count_o != '0);
  end
`endif
endmodule

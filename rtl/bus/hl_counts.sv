// Three 32-bit event counters that share one adder, and need no multiplexer to be read. Each takes
// an event in every cycle, with no handshake.
//
//   +--> add pending events --> count_o --> second_q --> third_q --+
//   +--------------------------------------------------------------+
//
// The three counts rotate through three registers, so each passes the adder in every third cycle.
// In between, its events add up in a 2-bit counter. A reader waits up to 2 cycles for the count
// that it wants to reach count_o, which then lacks only the events of the last cycle.
module hl_counts (
  input  logic        clk_i,
  input  logic        clear_i,
  input  logic [2:0]  events_i,  // bit i adds 1 to count i
  output logic [2:0]  which_o,   // one-hot: the count that is in count_o
  output logic [31:0] count_o,
  output logic        wrapped_o  // a count has passed 2^32 since clear_i
);
  logic [2:0]  at_adder;   // one-hot: the count that is in third_q
  logic [5:0]  pending_q;  // 2 bits for each count: its events that are not yet added
  logic [1:0]  addend;     // those of the count at the adder
  logic [31:0] second_q;   // the count that left count_o a cycle ago
  logic [31:0] third_q;    // the count that reaches it next
  logic        carry_q;    // the last addition wrapped

  assign at_adder = {which_o[1:0], which_o[2]};
  assign addend   = at_adder[0] ? pending_q[1:0] : at_adder[1] ? pending_q[3:2] : pending_q[5:4];

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 3; i++) begin
      pending_q[2*i+:2] <= (at_adder[i] ? 2'd0 : pending_q[2*i+:2]) + 2'(events_i[i]);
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
    assign held = which_o[i] ? count_o : at_adder[i] ? third_q : second_q;
    assign {f_wrapping[i], sum} = 33'(held) + 33'(pending_q[2*i+:2]);
    always @(posedge clk_i) begin
      plain_q        <= clear_i ? '0 : plain_q + 32'(events_i[i]);
      f_wrapped_q[i] <= !clear_i && (f_wrapped_q[i] || (events_i[i] && plain_q == '1));
      if (f_started_q) begin
        assert (plain_q == sum);
        assert (pending_q[2*i+:2] <= (which_o[i] ? 1 : at_adder[i] ? 3 : 2));
      end
    end
  end

  always @(posedge clk_i) begin
    if (!f_started_q) assume (clear_i);
    if (f_started_q) shows_one: assert ($onehot(which_o));
    if (f_started_q) notes_a_wrap: assert (|f_wrapped_q == (wrapped_o || carry_q || |f_wrapping));
    most_pending: cover (f_started_q && addend == 3 && count_o != '0);
  end
`endif
endmodule

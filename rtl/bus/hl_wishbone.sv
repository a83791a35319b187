// A Wishbone B4 slave in front of hl_registers. It answers 3 cycles after a request, or later if
// the register is slow. It stalls until then, so classic and pipelined masters both work. A
// transfer that the master abandons may still take effect, but is never answered.
module hl_wishbone (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        cyc_i,
  input  logic        stb_i,
  input  logic        we_i,
  input  logic [7:2]  adr_i,
  input  logic [31:0] dat_i,
  input  logic [3:0]  sel_i,
  output logic        ack_o,
  output logic        err_o,
  output logic        stall_o,
  output logic [31:0] dat_o,
  // To and from hl_registers
  output logic        start_o,      // a pulse: an access begins
  output logic        write_o,      // it is a write
  output logic [5:0]  word_o,       // its address, in 32-bit words
  output logic [31:0] data_o,       // what it writes
  output logic        all_bytes_o,  // it writes all four bytes
  input  logic        done_i,       // a pulse: it has ended
  input  logic        error_i,      // it was refused
  input  logic [31:0] data_i        // what it read
);
  logic asks;      // the master makes a request
  logic answers;   // that request gets ack_o or err_o in this cycle
  logic busy_q;    // an access is under way in hl_registers
  logic wanted_q;  // the master has held its request ever since that access began

  assign asks    = cyc_i && stb_i;
  assign answers = asks && wanted_q && done_i;

  always_ff @(posedge clk_i) begin
    busy_q   <= busy_q ? !done_i : asks;
    wanted_q <= asks && (wanted_q || !busy_q);
    start_o  <= asks && !busy_q;
    if (!busy_q) {write_o, word_o, data_o, all_bytes_o} <= {we_i, adr_i, dat_i, &sel_i};
    if (!rst_ni) {busy_q, start_o} <= '0;
  end

  assign ack_o   = answers && !error_i;
  assign err_o   = answers && error_i;
  assign stall_o = !answers;
  assign dat_o   = data_i;

`ifdef FORMAL
  logic f_past_valid_q = 1'b0;  // there was a previous cycle, and it was out of reset
  logic f_started_q = 1'b0;     // there was a previous cycle
  always @(posedge clk_i) {f_past_valid_q, f_started_q} <= {rst_ni, 1'b1};
  always @* if (!f_started_q) assume (!rst_ni);

  // What hl_registers promises, and what it needs. Its own proof has the two the other way round.
  logic f_open_q = 1'b0;  // an access has started and is not done
  always @(posedge clk_i) begin
    f_open_q <= rst_ni && (start_o || (f_open_q && !done_i));
    if (!f_open_q) assume (!done_i);
    if (f_past_valid_q && f_open_q) begin
      one_at_a_time: assert (!start_o);
      access_holds: assert ($stable({write_o, word_o, data_o, all_bytes_o}));
    end
  end

  // The master holds a request until it is answered, or abandons it.
  logic f_waiting_q = 1'b0;  // a request was stalled in the previous cycle
  logic f_own_q;  // the open access was started for the request that is waiting

  always @(posedge clk_i) begin
    f_waiting_q <= rst_ni && asks && stall_o;
    f_own_q     <= asks && (start_o ? f_waiting_q : f_own_q);
    if (f_waiting_q && asks) assume ($stable({we_i, adr_i, dat_i, sel_i}));
    if (f_started_q) begin
      busy_with_one: assert (2'(busy_q) == 2'(start_o) + 2'(f_open_q));
      if (busy_q) begin
        tracks_the_request: assert (wanted_q == (start_o || f_own_q) && wanted_q <= f_waiting_q);
      end
      if (busy_q && wanted_q && asks) begin
        passes_whole: assert ({write_o, word_o, data_o, all_bytes_o} ==
                              {we_i, adr_i, dat_i, &sel_i});
      end
      answers_its_own_once: assert (2'(ack_o) + 2'(err_o) == 2'(asks && f_own_q && done_i));
      stalls_until_then: assert (stall_o == !(ack_o || err_o));
    end
    if (f_past_valid_q) begin
      if ($past(asks && !busy_q)) starts_at_once: assert (start_o);

      back_to_back: cover (start_o && $past(ack_o && rst_ni, 2));
      refusal: cover (err_o);
      abandoned_for_another: cover (done_i && asks && stall_o);
      reset_in_mid_transfer: cover (!rst_ni && f_open_q);
    end
  end
`endif
endmodule

// An AXI4-Lite subordinate in front of hl_registers. It serves one transfer at a time, and reads
// and writes take turns. A write is accepted once both its address and its data are valid. The
// response comes 4 cycles after the request, or later if the register is slow. All outputs are
// registered.
module hl_axi_lite (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        awvalid_i,
  output logic        awready_o,
  input  logic [7:2]  awaddr_i,
  input  logic        wvalid_i,
  output logic        wready_o,
  input  logic [31:0] wdata_i,
  input  logic [3:0]  wstrb_i,
  output logic        bvalid_o,
  input  logic        bready_i,
  output logic [1:0]  bresp_o,
  input  logic        arvalid_i,
  output logic        arready_o,
  input  logic [7:2]  araddr_i,
  output logic        rvalid_o,
  input  logic        rready_i,
  output logic [31:0] rdata_o,
  output logic [1:0]  rresp_o,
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
  logic busy_q;  // a transfer has started, and its response has not been taken
  logic writes;  // a write is waiting, and it is not a waiting read's turn
  logic starts;  // a transfer is chosen in this cycle

  assign writes = awvalid_i && wvalid_i && !(arvalid_i && write_o);
  assign starts = !busy_q && (writes || arvalid_i);

  always_ff @(posedge clk_i) begin
    busy_q    <= starts || (busy_q && !(bvalid_o && bready_i) && !(rvalid_o && rready_i));
    start_o   <= starts;
    awready_o <= starts && writes;
    arready_o <= starts && !writes;
    bvalid_o  <= (done_i && write_o) || (bvalid_o && !bready_i);
    rvalid_o  <= (done_i && !write_o) || (rvalid_o && !rready_i);
    if (starts) write_o <= writes;
    if (!busy_q) {word_o, data_o, all_bytes_o} <= {writes ? awaddr_i : araddr_i, wdata_i, &wstrb_i};
    if (!rst_ni) {busy_q, start_o, write_o, awready_o, arready_o, bvalid_o, rvalid_o} <= '0;
  end

  assign wready_o = awready_o;
  assign bresp_o  = {error_i, 1'b0};  // SLVERR or OKAY
  assign rresp_o  = {error_i, 1'b0};
  assign rdata_o  = data_i;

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
    if (f_past_valid_q && !f_open_q) assume ($stable({error_i, data_i}));
    if (f_past_valid_q && f_open_q) begin
      one_at_a_time: assert (!start_o);
      access_holds: assert ($stable({write_o, word_o, data_o, all_bytes_o}));
    end
  end

  // The manager holds each request until it is taken.
  always @(posedge clk_i) begin
    if (f_past_valid_q && $past(awvalid_i && !awready_o)) assume (awvalid_i && $stable(awaddr_i));
    if (f_past_valid_q && $past(wvalid_i && !wready_o)) begin
      assume (wvalid_i && $stable({wdata_i, wstrb_i}));
    end
    if (f_past_valid_q && $past(arvalid_i && !arready_o)) assume (arvalid_i && $stable(araddr_i));
  end

  // Requests taken and not yet answered, as the manager counts them.
  logic [1:0] f_writes_q;
  logic [1:0] f_reads_q;
  logic       f_b;  // a write response is taken
  logic       f_r;  // a read response is taken
  assign f_b = bvalid_o && bready_i;
  assign f_r = rvalid_o && rready_i;

  always @(posedge clk_i) begin
    f_writes_q <= rst_ni ? f_writes_q + 2'(awvalid_i && awready_o) - 2'(f_b) : '0;
    f_reads_q  <= rst_ni ? f_reads_q + 2'(arvalid_i && arready_o) - 2'(f_r) : '0;
    if (f_started_q) begin
      each_write_has_one_response: assert (f_writes_q == 2'(bvalid_o) + 2'(f_open_q && write_o));
      each_read_has_one_response: assert (f_reads_q == 2'(rvalid_o) + 2'(f_open_q && !write_o));
      busy_with_one: assert (3'(busy_q) == 3'(start_o) + 3'(f_writes_q) + 3'(f_reads_q));
      starts_what_it_takes: assert ({awready_o, arready_o} == (start_o ? {write_o, !write_o} : '0));
      if (awready_o) begin
        write_passes_whole: assert (awvalid_i && wvalid_i &&
                                    {word_o, data_o, all_bytes_o} == {awaddr_i, wdata_i, &wstrb_i});
      end
      if (arready_o) read_passes_whole: assert (arvalid_i && word_o == araddr_i);
      if (!f_past_valid_q) quiet_after_reset: assert (!bvalid_o && !rvalid_o && !start_o);
    end
    if (f_past_valid_q) begin
      if ($past(bvalid_o && !bready_i)) b_holds: assert (bvalid_o && $stable(bresp_o));
      if ($past(rvalid_o && !rready_i)) r_holds: assert (rvalid_o && $stable({rresp_o, rdata_o}));
      if ($past(!busy_q && (arvalid_i || (awvalid_i && wvalid_i)))) begin
        starts_at_once: assert (start_o);
      end
      if ($past(!busy_q && arvalid_i && awvalid_i && wvalid_i)) begin
        takes_turns: assert ($changed(write_o));
      end

      address_first: cover (awready_o && $past(awvalid_i && !wvalid_i && rst_ni, 2));
      data_first: cover (awready_o && $past(wvalid_i && !awvalid_i && rst_ni, 2));
      stalled_error: cover (f_b && bresp_o[1] && $past(bvalid_o));
      read_overtakes_write: cover (f_r && awvalid_i && wvalid_i && $past(rvalid_o));
      reset_in_mid_transfer: cover (!rst_ni && rvalid_o);
    end
  end
`endif
endmodule

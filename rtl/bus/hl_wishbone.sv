// A Wishbone B4 slave in front of hl_registers. It stalls until it answers, so classic and
// pipelined masters both work. A transfer that the master abandons may still take effect, but is
// never answered.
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
  // hl_registers says how these work.
  output logic        start_o,
  output logic        write_o,
  output logic [5:0]  word_o,
  output logic [31:0] data_o,
  output logic        whole_o,
  input  logic        done_i,
  input  logic        error_i,
  input  logic [31:0] data_i
);
  logic asks, answers, busy_q, wanted_q;

  assign asks    = cyc_i && stb_i;
  assign answers = asks && wanted_q && done_i;

  always_ff @(posedge clk_i) begin
    busy_q   <= busy_q ? !done_i : asks;
    wanted_q <= asks && (wanted_q || !busy_q);
    start_o  <= asks && !busy_q;
    if (!busy_q) {write_o, word_o, data_o, whole_o} <= {we_i, adr_i, dat_i, &sel_i};
    if (!rst_ni) {busy_q, start_o} <= '0;
  end

  assign ack_o   = answers && !error_i;
  assign err_o   = answers && error_i;
  assign stall_o = !answers;
  assign dat_o   = data_i;
endmodule

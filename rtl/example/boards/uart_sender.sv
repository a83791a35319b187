// Sends bytes with 8 data bits, no parity and 1 stop bit.
module uart_sender #(
  parameter int BitCycles = 104
) (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       valid_i,
  output logic       ready_o,
  input  logic [7:0] byte_i,
  output logic       tx_o
);
  logic [$clog2(BitCycles)-1:0] wait_q;  // cycles left of this bit
  logic [3:0]                   left_q;  // bits still to begin after it
  logic [7:0]                   bits_q;  // those bits; the stop bit is shifted in behind them

  assign ready_o = wait_q == '0 && left_q == '0;

  always_ff @(posedge clk_i) begin
    if (wait_q != '0) begin
      wait_q <= wait_q - 1'b1;
    end else if (left_q != '0 || valid_i) begin
      wait_q         <= $clog2(BitCycles)'(BitCycles - 1);
      left_q         <= ready_o ? 4'd9 : left_q - 4'd1;
      {bits_q, tx_o} <= ready_o ? {byte_i, 1'b0} : {1'b1, bits_q};
    end
    if (!rst_ni) {wait_q, left_q} <= '0;
    if (!rst_ni) tx_o <= 1'b1;
  end
endmodule

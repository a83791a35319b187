// Receives bytes with 8 data bits, no parity and 1 stop bit. It samples the middle of each bit.
module uart_receiver #(
  parameter int BitCycles = 104
) (
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       rx_i,     // need not follow the clock
  output logic       valid_o,  // a pulse
  output logic [7:0] byte_o
);
  localparam int WaitBits = $clog2(BitCycles);

  logic [1:0]          rx_q;    // bit 1 is safe to use
  logic [WaitBits-1:0] wait_q;  // cycles until the next sample
  logic [3:0]          left_q;  // samples to take: 10 for the start bit, 1 for the stop bit

  always_ff @(posedge clk_i) begin
    rx_q    <= {rx_q[0], rx_i};
    valid_o <= 1'b0;
    if (left_q == '0) begin
      wait_q <= WaitBits'(BitCycles / 2 - 1);
      if (!rx_q[1]) left_q <= 4'd10;
    end else if (wait_q != '0) begin
      wait_q <= wait_q - 1'b1;
    end else begin
      wait_q <= WaitBits'(BitCycles - 1);
      left_q <= left_q == 4'd10 && rx_q[1] ? '0 : left_q - 4'd1;  // a short start bit is noise
      if (left_q == 4'd1) valid_o <= rx_q[1];
      else byte_o <= {rx_q[1], byte_o[7:1]};
    end
    if (!rst_ni) {left_q, valid_o} <= '0;
  end
endmodule

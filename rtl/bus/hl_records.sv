// Gives the FIFO's records to the stream port or to the bus, and counts those taken and lost.
// A record leaves in the cycle of its handshake or of pop_i. value_o is combinational.
module hl_records #(
  parameter int RecordBits = 64
) (
  input  logic                  clk_i,
  input  logic                  clear_i,         // reset the counts
  input  logic                  streams_i,       // CONTROL's bit STREAM
  input  logic                  pop_i,           // a pulse: CLEAR's bit RECORD is written
  input  logic [5:0]            word_i,
  output logic [31:0]           value_o,         // of the register at word_i, if it is ours; else 0
  input  logic                  record_valid_i,  // the FIFO's oldest record
  output logic                  record_ready_o,
  input  logic [RecordBits-1:0] record_i,
  input  logic                  lost_i,          // a pulse: a record found the FIFO full
  output logic                  stream_valid_o,
  input  logic                  stream_ready_i
);
  logic [31:0] taken_q;  // TAKEN
  logic [31:0] lost_q;   // LOST
  logic        left_q;   // a record left in the previous cycle

  assign stream_valid_o = streams_i && record_valid_i;
  assign record_ready_o = streams_i ? stream_ready_i : pop_i;

  always_ff @(posedge clk_i) begin
    left_q <= record_valid_i && record_ready_o;
    if (left_q) taken_q <= taken_q + 1'b1;
    if (lost_i) lost_q <= lost_q + 1'b1;
    if (clear_i) {left_q, taken_q, lost_q} <= '0;
  end

  always_comb begin
    value_o = word_i == hl_regs_pkg::RegTaken ? taken_q :
              word_i == hl_regs_pkg::RegLost ? lost_q : '0;
    for (int i = 0; i < RecordBits / 32; i++) begin
      if (word_i == hl_regs_pkg::RegRecord + 6'(i) && record_valid_i && !streams_i) begin
        value_o = record_i[32*i+:32];
      end
    end
  end

`ifdef FORMAL
  // A record leaves only when one reader has it, and each that leaves is counted.
  logic        f_cleared_q = 1'b0;
  logic [31:0] f_taken_q;

  always @(posedge clk_i) begin
    f_cleared_q <= f_cleared_q || clear_i;
    f_taken_q   <= clear_i ? '0 : f_taken_q + 32'(stream_valid_o && stream_ready_i) +
                                  32'(record_valid_i && pop_i && !streams_i);
    if (f_cleared_q) counts_what_left: assert (f_taken_q == taken_q + 32'(left_q));
    both_readers: cover (f_cleared_q && taken_q == 1 && left_q && streams_i != $past(streams_i));
  end
`endif
endmodule

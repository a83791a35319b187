// The registers that show the oldest entry of the hot FIFO. value_o is combinational.
module hl_hot_registers (
  input  logic        clk_i,
  input  logic        clear_i,   // reset HOT_INFO's bit LOST
  input  logic [5:0]  word_i,
  output logic [31:0] value_o,   // of the register at word_i, if it is ours; else 0
  input  logic        valid_i,   // the FIFO offers the entry below
  input  logic [63:0] head_i,
  input  logic [63:0] signature_i,
  input  logic        folded_i,
  input  logic [23:0] set_i,
  input  logic [7:0]  way_i,
  input  logic        lost_i     // a pulse: an entry found the FIFO full
);
  logic lost_q;  // HOT_INFO's bit LOST

  always_ff @(posedge clk_i) lost_q <= lost_i || (lost_q && !clear_i);

  always_comb begin
    case (word_i)
      hl_regs_pkg::RegHotHead:        value_o = head_i[31:0];
      hl_regs_pkg::RegHotHeadHi:      value_o = head_i[63:32];
      hl_regs_pkg::RegHotSignature:   value_o = signature_i[31:0];
      hl_regs_pkg::RegHotSignatureHi: value_o = signature_i[63:32];
      hl_regs_pkg::RegHotPlace:       value_o = 32'(set_i) << hl_regs_pkg::SelectSet |
                                                32'(way_i) << hl_regs_pkg::SelectWay;
      hl_regs_pkg::RegHotInfo:        value_o = 32'd1 << hl_regs_pkg::HotInfoValid |
                                                32'(folded_i) << hl_regs_pkg::HotInfoFolded;
      default:                        value_o = '0;
    endcase
    if (!valid_i) value_o = '0;
    if (word_i == hl_regs_pkg::RegHotInfo) value_o[hl_regs_pkg::HotInfoLost] = lost_q;
  end

`ifdef FORMAL
  // A loss shows until it is cleared, even if it comes in the cycle of an earlier clear.
  always @(posedge clk_i) begin
    if (!$initstate && $past(lost_i || (lost_q && !clear_i))) loss_shows: assert (lost_q);
  end
`endif
endmodule

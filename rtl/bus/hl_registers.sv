// The registers of registers.txt, for either bus.
//
// An access begins with a pulse on start_i, and its word and data hold until the pulse on done_o.
// That comes 2 cycles later, up to 4 for a count, and for SELECT once the table has answered.
// error_o and data_o then hold until the next access.
module hl_registers #(
  parameter  int PcBits  = 32,
  parameter  int Sets    = 64,
  parameter  int Ways    = 4,
  localparam int SetBits = Sets > 1 ? $clog2(Sets) : 1,
  localparam int WayBits = Ways > 1 ? $clog2(Ways) : 1
) (
  input  logic               clk_i,
  input  logic               rst_ni,
  input  logic               start_i,
  input  logic               write_i,
  input  logic [5:0]         word_i,
  input  logic [31:0]        data_i,
  input  logic               whole_i,      // all four bytes are written
  output logic               done_o,
  output logic               error_o,      // the access was refused, and changed nothing
  output logic [31:0]        data_o,
  output logic               irq_o,
  input  logic [31:0]        parameter_i,  // the parameter at word_i, or 0
  // The range filter
  output logic               ranged_o,
  output logic [PcBits-1:0]  first_o,
  output logic [PcBits-1:0]  last_o,
  // The detector
  output logic               watching_o,
  output logic               clear_o,
  output logic [5:0]         threshold_o,
  input  logic               idle_i,
  input  logic               hot_i,
  input  logic               branch_i,
  input  logic               path_i,
  input  logic               drop_i,
  output logic               read_valid_o,
  input  logic               read_ready_i,
  output logic [SetBits-1:0] read_set_o,
  output logic [WayBits-1:0] read_way_o,
  input  logic               entry_valid_i,
  input  logic [63:0]        entry_head_i,
  input  logic [63:0]        entry_signature_i,
  input  logic               entry_folded_i,
  input  logic [63:0]        entry_count_i,
  input  logic [4:0]         scale_i
);
  // ---- The access
  logic allowed, selects, waits, open_q, writes_q;
  logic [2:0] shown, wanted;
  logic [31:0] value;

  assign read_set_o = Sets > 1 ? data_i[hl_regs_pkg::SelectSet+:SetBits] : '0;
  assign read_way_o = Ways > 1 ? data_i[hl_regs_pkg::SelectWay+:WayBits] : '0;
  assign selects    = word_i == hl_regs_pkg::RegSelect;
  assign allowed    = !write_i ? hl_regs_pkg::Readable[word_i] :
                      hl_regs_pkg::Writable[word_i] && whole_i &&
                      !(selects && 32'(read_way_o) >= Ways);
  assign wanted     = {word_i == hl_regs_pkg::RegDrops, word_i == hl_regs_pkg::RegPaths,
                       word_i == hl_regs_pkg::RegBranches};
  assign waits      = (wanted & ~shown) != '0 || (selects && !error_o && !entry_valid_i);

  always_ff @(posedge clk_i) begin
    open_q       <= start_i || (open_q && waits);
    done_o       <= open_q && !waits;
    writes_q     <= start_i && write_i && whole_i;
    read_valid_o <= (start_i && selects && allowed) || (read_valid_o && !read_ready_i);
    if (start_i) error_o <= !allowed;
    if (open_q) data_o <= value;
    if (!rst_ni) {open_q, done_o, writes_q, read_valid_o} <= '0;
  end

  // ---- Writing
  logic [4:0] control_q;
  logic hot_q, clears;

  assign clears   = writes_q && word_i == hl_regs_pkg::RegClear;
  assign ranged_o = control_q[hl_regs_pkg::ControlRange];

  always_ff @(posedge clk_i) begin
    if (writes_q && word_i == hl_regs_pkg::RegControl) control_q <= 5'(data_i);
    if (writes_q && word_i == hl_regs_pkg::RegThreshold) begin
      threshold_o <= data_i[hl_regs_pkg::ThresholdLog2+:6];
    end
    for (int i = 0; i < PcBits; i++) begin
      if (writes_q && word_i == (i < 32 ? hl_regs_pkg::RegRangeFirst : hl_regs_pkg::RegRangeFirstHi))
        first_o[i] <= data_i[i%32];
      if (writes_q && word_i == (i < 32 ? hl_regs_pkg::RegRangeLast : hl_regs_pkg::RegRangeLastHi))
        last_o[i] <= data_i[i%32];
    end

    clear_o    <= !rst_ni || (clears && data_i[hl_regs_pkg::ClearAll]);
    hot_q      <= !clear_o && (hot_i || (hot_q && !(clears && data_i[hl_regs_pkg::ClearHot])));
    irq_o      <= control_q[hl_regs_pkg::ControlInterrupt] && hot_q;
    watching_o <= control_q[hl_regs_pkg::ControlEnable] && !control_q[hl_regs_pkg::ControlFreeze] &&
                  !(control_q[hl_regs_pkg::ControlFreezeOnHot] && hot_q);
    if (!rst_ni) begin
      {control_q, first_o}  <= '0;
      {threshold_o, last_o} <= '1;
    end
  end

  // ---- Reading
  logic wrapped, folded_q;
  logic [4:0] scale_q;
  logic [31:0] count;
  logic [63:0] head_q, signature_q, count_q;

  hl_counts u_counts (
    .clk_i, .clear_i(clear_o), .events_i({drop_i, path_i, branch_i}), .shown_o(shown),
    .count_o(count), .wrapped_o(wrapped)
  );

  always_ff @(posedge clk_i) begin
    if (entry_valid_i) begin
      {head_q, signature_q, count_q} <= {entry_head_i, entry_signature_i, entry_count_i};
      {folded_q, scale_q}            <= {entry_folded_i, scale_i};
    end
    if (!rst_ni) {head_q, signature_q, count_q, folded_q, scale_q} <= '0;
  end

  function automatic logic [31:0] at(input logic [5:0] word, here, input logic [31:0] bits);
    at = word == here ? bits : '0;
  endfunction

  assign value = parameter_i | (wanted != '0 ? count : '0) |
      at(word_i, hl_regs_pkg::RegId, hl_regs_pkg::IdValue) |
      at(word_i, hl_regs_pkg::RegVersion, hl_regs_pkg::VersionValue) |
      at(word_i, hl_regs_pkg::RegControl, 32'(control_q)) |
      at(word_i, hl_regs_pkg::RegStatus, 32'(idle_i) << hl_regs_pkg::StatusIdle |
                                         32'(hot_q) << hl_regs_pkg::StatusHot |
                                         32'(wrapped) << hl_regs_pkg::StatusWrapped) |
      at(word_i, hl_regs_pkg::RegThreshold, 32'(threshold_o) << hl_regs_pkg::ThresholdLog2) |
      at(word_i, hl_regs_pkg::RegEntryInfo, 32'(scale_q) << hl_regs_pkg::EntryInfoScale |
                                            32'(folded_q) << hl_regs_pkg::EntryInfoFolded) |
      at(word_i, hl_regs_pkg::RegEntryHead, head_q[31:0]) |
      at(word_i, hl_regs_pkg::RegEntryHeadHi, head_q[63:32]) |
      at(word_i, hl_regs_pkg::RegEntrySignature, signature_q[31:0]) |
      at(word_i, hl_regs_pkg::RegEntrySignatureHi, signature_q[63:32]) |
      at(word_i, hl_regs_pkg::RegEntryCount, count_q[31:0]) |
      at(word_i, hl_regs_pkg::RegEntryCountHi, count_q[63:32]);
endmodule

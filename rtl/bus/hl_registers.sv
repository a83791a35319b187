// The registers of registers.txt, for either bus.
//
// An access begins with a pulse on start_i. The bus holds write_i, word_i, data_i and all_bytes_i
// until the pulse on done_o. That comes 2 cycles later, up to 4 for a count, and for SELECT and
// FORGET once the table has answered. error_o and data_o then hold until the next access.
module hl_registers #(
  parameter  int PcBits     = 32,
  parameter  int Sets       = 64,
  parameter  int Ways       = 4,
  parameter  int Lanes      = 1,  // the most events that a count takes in one cycle
  parameter  bit Drains     = 0,
  parameter  int RecordBits = 32,
  parameter  bit HasHotFifo = 0,
  parameter  bit Multitasks = 0,
  localparam int SetBits    = Sets > 1 ? $clog2(Sets) : 1,
  localparam int WayBits    = Ways > 1 ? $clog2(Ways) : 1
) (
  input  logic               clk_i,
  input  logic               rst_ni,
  input  logic               start_i,      // a pulse: an access begins
  input  logic               write_i,      // it is a write
  input  logic [5:0]         word_i,       // its address, in 32-bit words
  input  logic [31:0]        data_i,       // what it writes
  input  logic               all_bytes_i,  // it writes all four bytes
  output logic               done_o,       // a pulse: it has ended
  output logic               error_o,      // it was refused, and changed nothing
  output logic [31:0]        data_o,       // what it read
  output logic               irq_o,        // one of the causes that CONTROL allows is there
  input  logic [31:0]        parameter_i,  // the parameter at word_i, or 0
  // The range filter
  output logic               range_on_o,  // CONTROL's bit RANGE
  output logic [PcBits-1:0]  first_o,     // RANGE_FIRST
  output logic [PcBits-1:0]  last_o,      // RANGE_LAST
  // The detector
  output logic               watching_o,     // the block is enabled and not frozen
  output logic               clear_o,        // a pulse: empty the table and the counts
  output logic [5:0]         threshold_o,    // THRESHOLD
  input  logic               idle_i,         // STATUS's bit IDLE
  input  logic               hot_i,          // a pulse that sets HOT
  input  logic [Lanes-1:0]   branch_i,       // each bit is a pulse that adds 1 to BRANCHES
  input  logic [Lanes-1:0]   path_i,         // to PATHS
  input  logic [Lanes-1:0]   drop_i,         // to DROPS
  output logic               read_valid_o,   // SELECT asks for an entry; held until ready
  input  logic               read_ready_i,
  output logic [SetBits-1:0] read_set_o,
  output logic [WayBits-1:0] read_way_o,
  input  logic               entry_valid_i,  // the inputs below hold that entry
  input  logic [63:0]        entry_head_i,
  input  logic [63:0]        entry_signature_i,
  input  logic               entry_folded_i,
  input  logic [63:0]        entry_count_i,
  input  logic [4:0]         scale_i,
  // If Multitasks
  output logic [3:0]         ignored_modes_o,  // CONTROL's field IGNORED_MODES
  output logic               flush_o,          // a pulse: CLEAR's bit FLUSH is written
  // If HasHotFifo, as hl_detector has them
  input  logic               hot_valid_i,
  output logic               hot_ready_o,
  input  logic [63:0]        hot_head_i,
  input  logic [63:0]        hot_signature_i,
  input  logic               hot_folded_i,
  input  logic [SetBits-1:0] hot_set_i,
  input  logic [WayBits-1:0] hot_way_i,
  input  logic               hot_lost_i,
  output logic               forget_valid_o,  // for read_set_o and read_way_o; held until ready
  input  logic               forget_ready_i,
  // Draining, as hl_records has it
  input  logic                  record_valid_i,
  output logic                  record_ready_o,
  input  logic [RecordBits-1:0] record_i,
  input  logic                  record_lost_i,
  input  logic                  filling_i,  // STATUS's bit FILLING
  output logic                  stream_valid_o,
  input  logic                  stream_ready_i
);
  localparam logic [63:0] HotWords =
      64'd3 << hl_regs_pkg::RegHotHead | 64'd3 << hl_regs_pkg::RegHotSignature |
      64'd1 << hl_regs_pkg::RegHotPlace | 64'd1 << hl_regs_pkg::RegHotInfo |
      64'd1 << hl_regs_pkg::RegForget;
  localparam logic [63:0] Readable = hl_regs_pkg::Readable & ~(HasHotFifo ? '0 : HotWords);
  localparam logic [63:0] Writable = hl_regs_pkg::Writable & ~(HasHotFifo ? '0 : HotWords);
  localparam logic [11:0] ControlBits = {{4{Multitasks}}, HasHotFifo, {2{Drains}}, 5'h1f};

  // ---- The access
  logic        allowed;    // the register map permits this access
  logic        selects;    // it is to SELECT
  logic        forgets;    // or to FORGET
  logic        waits;      // its count, or the table's answer, has not yet come
  logic        open_q;     // an access has started, and its result is not yet ready
  logic        writes_q;   // a write of all four bytes takes effect in this cycle
  logic [2:0]  available;  // one-hot {DROPS, PATHS, BRANCHES}: the one in `count`
  logic [2:0]  wanted;     // the same bits: the one at word_i, if any
  logic [31:0] value;      // what the register at word_i reads as

  assign read_set_o = Sets > 1 ? data_i[hl_regs_pkg::SelectSet+:SetBits] : '0;
  assign read_way_o = Ways > 1 ? data_i[hl_regs_pkg::SelectWay+:WayBits] : '0;
  assign selects    = word_i == hl_regs_pkg::RegSelect;
  assign forgets    = HasHotFifo && word_i == hl_regs_pkg::RegForget;
  assign allowed    = !write_i ? Readable[word_i] :
                      Writable[word_i] && all_bytes_i &&
                      !((selects || forgets) && 32'(read_way_o) >= Ways);
  assign wanted     = {word_i == hl_regs_pkg::RegDrops, word_i == hl_regs_pkg::RegPaths,
                       word_i == hl_regs_pkg::RegBranches};
  assign waits      = (wanted & ~available) != '0 || (selects && !error_o && !entry_valid_i) ||
                      forget_valid_o;

  always_ff @(posedge clk_i) begin
    open_q       <= start_i || (open_q && waits);
    done_o       <= open_q && !waits;
    writes_q     <= start_i && write_i && all_bytes_i;
    read_valid_o <= (start_i && selects && allowed) || (read_valid_o && !read_ready_i);
    forget_valid_o <= HasHotFifo && ((start_i && forgets && allowed) ||
                                     (forget_valid_o && !forget_ready_i));
    if (start_i) error_o <= !allowed;
    if (open_q) data_o <= value;
    if (!rst_ni) {open_q, done_o, writes_q, read_valid_o, forget_valid_o} <= '0;
  end

  // ---- Writing
  logic [11:0] control_q;   // CONTROL
  logic [1:0]  first_half;  // {high, low}: word_i is that half of RANGE_FIRST
  logic [1:0]  last_half;   // the same for RANGE_LAST
  logic        hot_q;       // STATUS's bit HOT
  logic        clears;      // CLEAR is written in this cycle

  assign first_half = {word_i == hl_regs_pkg::RegRangeFirstHi,
                       word_i == hl_regs_pkg::RegRangeFirst};
  assign last_half  = {word_i == hl_regs_pkg::RegRangeLastHi,
                       word_i == hl_regs_pkg::RegRangeLast};
  assign clears     = writes_q && word_i == hl_regs_pkg::RegClear;
  assign range_on_o = control_q[hl_regs_pkg::ControlRange];

  assign ignored_modes_o = control_q[hl_regs_pkg::ControlIgnoredModes+:4];
  assign hot_ready_o     = clears && data_i[hl_regs_pkg::ClearHotEntry];

  always_ff @(posedge clk_i) begin
    if (writes_q && word_i == hl_regs_pkg::RegControl) begin
      control_q <= 12'(data_i) & ControlBits;
    end
    if (writes_q && word_i == hl_regs_pkg::RegThreshold) begin
      threshold_o <= data_i[hl_regs_pkg::ThresholdLog2+:6];
    end
    for (int i = 0; i < PcBits; i++) begin
      if (writes_q && first_half[i/32]) first_o[i] <= data_i[i%32];
      if (writes_q && last_half[i/32]) last_o[i] <= data_i[i%32];
    end

    clear_o    <= !rst_ni || (clears && data_i[hl_regs_pkg::ClearAll]);
    hot_q      <= !clear_o && (hot_i || (hot_q && !(clears && data_i[hl_regs_pkg::ClearHot])));
    irq_o      <= (control_q[hl_regs_pkg::ControlInterrupt] && hot_q) ||
                  (control_q[hl_regs_pkg::ControlFifoInterrupt] && filling_i) ||
                  (control_q[hl_regs_pkg::ControlHotFifoInterrupt] && hot_valid_i);
    flush_o    <= Multitasks && clears && data_i[hl_regs_pkg::ClearFlush];
    watching_o <= control_q[hl_regs_pkg::ControlEnable] && !control_q[hl_regs_pkg::ControlFreeze] &&
                  !(control_q[hl_regs_pkg::ControlFreezeOnHot] && hot_q);
    if (!rst_ni) begin
      {control_q, first_o}  <= '0;
      {threshold_o, last_o} <= '1;
    end
  end

  // ---- Draining
  logic [31:0] drain_value;  // what TAKEN, LOST or RECORD reads as, if word_i is one of them

  if (Drains) begin : g_drains
    hl_records #(.RecordBits(RecordBits)) u_records (
      .clk_i, .clear_i(clear_o), .streams_i(control_q[hl_regs_pkg::ControlStream]),
      .pop_i(clears && data_i[hl_regs_pkg::ClearRecord]), .word_i, .value_o(drain_value),
      .record_valid_i, .record_ready_o, .record_i, .lost_i(record_lost_i), .stream_valid_o,
      .stream_ready_i
    );
  end else begin : g_no_records
    logic unused;
    assign unused = ^{record_i, record_lost_i, stream_ready_i};
    assign {drain_value, record_ready_o, stream_valid_o} = '0;
  end

  // ---- The hot FIFO
  logic [31:0] hot_value;  // what the HOT_ register at word_i reads as, if there is one

  if (HasHotFifo) begin : g_hot_registers
    hl_hot_registers u_hot (
      .clk_i, .clear_i(clear_o || (clears && data_i[hl_regs_pkg::ClearHotLost])), .word_i,
      .value_o(hot_value), .valid_i(hot_valid_i), .head_i(hot_head_i),
      .signature_i(hot_signature_i), .folded_i(hot_folded_i), .set_i(Sets > 1 ? 24'(hot_set_i) : '0),
      .way_i(Ways > 1 ? 8'(hot_way_i) : '0), .lost_i(hot_lost_i && !clear_o)
    );
  end else begin : g_no_hot_registers
    logic unused;
    assign unused    = ^{hot_head_i, hot_signature_i, hot_folded_i, hot_set_i, hot_way_i, hot_lost_i};
    assign hot_value = '0;
  end

  // ---- Reading
  logic        wrapped;      // STATUS's bit WRAPPED
  logic        folded_q;     // ENTRY_INFO's bit FOLDED
  logic [4:0]  scale_q;      // ENTRY_INFO's field SCALE
  logic [31:0] count;        // BRANCHES, PATHS and DROPS in turn
  logic [63:0] head_q;       // ENTRY_HEAD
  logic [63:0] signature_q;  // ENTRY_SIGNATURE
  logic [63:0] count_q;      // ENTRY_COUNT

  hl_counts #(.Lanes(Lanes)) u_counts (
    .clk_i, .clear_i(clear_o), .events_i({drop_i, path_i, branch_i}), .which_o(available),
    .count_o(count), .wrapped_o(wrapped)
  );

  always_ff @(posedge clk_i) begin
    if (entry_valid_i) begin
      {head_q, signature_q, count_q} <= {entry_head_i, entry_signature_i, entry_count_i};
      {folded_q, scale_q}            <= {entry_folded_i, scale_i};
    end
    if (!rst_ni) {head_q, signature_q, count_q, folded_q, scale_q} <= '0;
  end

  // One leg of the read multiplexer: `bits` if `word` is `here`, else 0.
  function automatic logic [31:0] at(input logic [5:0] word, here, input logic [31:0] bits);
    at = word == here ? bits : '0;
  endfunction

  assign value = parameter_i | drain_value | hot_value | (wanted != '0 ? count : '0) |
      at(word_i, hl_regs_pkg::RegId, hl_regs_pkg::IdValue) |
      at(word_i, hl_regs_pkg::RegVersion, hl_regs_pkg::VersionValue) |
      at(word_i, hl_regs_pkg::RegControl, 32'(control_q)) |
      at(word_i, hl_regs_pkg::RegStatus, 32'(idle_i) << hl_regs_pkg::StatusIdle |
                                         32'(hot_q) << hl_regs_pkg::StatusHot |
                                         32'(wrapped) << hl_regs_pkg::StatusWrapped |
                                         32'(record_valid_i) << hl_regs_pkg::StatusRecord |
                                         32'(filling_i) << hl_regs_pkg::StatusFilling) |
      at(word_i, hl_regs_pkg::RegFeatures, 32'(HasHotFifo) << hl_regs_pkg::FeaturesHotFifo |
                                           32'(Multitasks) << hl_regs_pkg::FeaturesMultitasking) |
      at(word_i, hl_regs_pkg::RegThreshold, 32'(threshold_o) << hl_regs_pkg::ThresholdLog2) |
      at(word_i, hl_regs_pkg::RegEntryInfo, 32'(scale_q) << hl_regs_pkg::EntryInfoScale |
                                            32'(folded_q) << hl_regs_pkg::EntryInfoFolded) |
      at(word_i, hl_regs_pkg::RegEntryHead, head_q[31:0]) |
      at(word_i, hl_regs_pkg::RegEntryHeadHi, head_q[63:32]) |
      at(word_i, hl_regs_pkg::RegEntrySignature, signature_q[31:0]) |
      at(word_i, hl_regs_pkg::RegEntrySignatureHi, signature_q[63:32]) |
      at(word_i, hl_regs_pkg::RegEntryCount, count_q[31:0]) |
      at(word_i, hl_regs_pkg::RegEntryCountHi, count_q[63:32]);

`ifdef FORMAL
  logic f_past_valid_q = 1'b0;  // there was a previous cycle, and it was out of reset
  logic f_started_q = 1'b0;     // there was a previous cycle
  always @(posedge clk_i) {f_past_valid_q, f_started_q} <= {rst_ni, 1'b1};
  always @* if (!f_started_q) assume (!rst_ni);

  // What a bus promises.
  logic f_open_q = 1'b0;  // an access has started and is not done
  always @(posedge clk_i) begin
    f_open_q <= rst_ni && (start_i || (f_open_q && !done_o));
    if (f_open_q) assume (!start_i && $stable({write_i, word_i, data_i, all_bytes_i}));
  end

  // What the table promises: it answers each request, and only those, after any delay.
  logic       f_asked_q = 1'b0;  // the table has taken a request and not yet answered
  logic [2:0] f_age_q;  // cycles since the start, but for those spent waiting for the table
  always @(posedge clk_i) begin
    f_asked_q <= rst_ni && ((read_valid_o && read_ready_i) || (f_asked_q && !entry_valid_i));
    f_age_q   <= f_open_q ? f_age_q + 3'(!read_valid_o && !f_asked_q && !forget_valid_o) : '0;
    if (!f_asked_q) assume (!entry_valid_i);
  end

  always @(posedge clk_i) begin
    if (f_started_q) begin
      done_only_once: assert (2'(f_open_q) == 2'(open_q) + 2'(done_o));
      waits_for_the_table: assert (2'(read_valid_o) + 2'(f_asked_q) ==
                                   2'(open_q && selects && !error_o));
      if (forget_valid_o) forgets_when_asked: assert (open_q && forgets && !error_o);
      if (forget_valid_o) assert (f_age_q == 0);
      if (f_open_q) done_in_time: assert (f_age_q <= 3);
      if (f_open_q) refuses_by_the_map: assert (error_o == !allowed);
      if (writes_q) writes_when_asked: assert (open_q && write_i && all_bytes_i);
    end
    if (f_past_valid_q) begin
      if (!f_open_q) answer_holds: assert ($stable({error_o, data_o}));
      if ($past(!f_open_q || error_o || !write_i)) begin
        only_a_write_changes_settings: assert ($stable({control_q, threshold_o, first_o, last_o}));
      end
      if ($past(!(f_open_q && selects && !error_o))) begin
        only_select_changes_the_entry: assert ($stable({head_q, signature_q, count_q, scale_q}));
      end
      if ($past(read_valid_o && !read_ready_i)) request_holds: assert (read_valid_o);
      if ($past(forget_valid_o)) forgets_once: assert (forget_valid_o == !$past(forget_ready_i));
      if (flush_o) flushes_when_asked: assert (done_o && !error_o && word_i == hl_regs_pkg::RegClear);
      if (hot_ready_o) takes_once: assert (open_q && write_i && !$past(hot_ready_o));

      if (record_ready_o && !control_q[hl_regs_pkg::ControlStream]) begin
        only_a_write_pops: assert (open_q && write_i && word_i == hl_regs_pkg::RegClear);
      end

      slow_table: cover (done_o && selects && !error_o && $past(read_valid_o && !read_ready_i, 3));
      slowest_count: cover (done_o && f_age_q == 3 && data_o == 2);
      refused_write: cover (done_o && error_o && write_i);
      interrupt: cover (irq_o);
      slow_forgetting: cover (!HasHotFifo || (done_o && forgets && $past(forget_valid_o, 3)));
    end
  end
`endif
endmodule

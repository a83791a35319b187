// The first level of a two-level detector: a direct-mapped table of narrow counters, which passes
// on only the paths that recur. Latency 2 cycles. It takes a path in every cycle, with no
// handshake, but drops those that come in the Entries cycles after reset, while it clears itself.
//
// A path adds its weight to its slot's counter, and passes when that overflows. A path that misses
// takes the slot over and keeps its count, but saturates the counter where it would overflow. With
// 2-bit counters, and paths A and B in one slot:
//
//   path     A  A  A  B  B  A
//   count    1  2  3  3  0  1
//   passes               B
module hl_filter #(
  parameter int Entries     = 16,  // a power of two
  parameter int KeyBits     = 41,
  parameter int HeadBits    = 24,
  parameter int CounterBits = 4,
  parameter int StepBits    = 1    // 1 if every weight is 1
) (
  input  logic                clk_i,
  input  logic                rst_ni,
  input  logic                in_valid_i,
  input  logic [KeyBits-1:0]  in_key_i,
  input  logic [StepBits-1:0] in_weight_i,
  output logic                out_valid_o,   // a path has passed
  output logic [KeyBits-1:0]  out_key_o,
  output logic [StepBits-1:0] out_weight_o,  // in units of 2^CounterBits
  output logic                dropped_o,     // the path of the previous cycle was lost
  output logic                clearing_o     // the slots are being emptied after reset
);
  localparam int IndexBits = $clog2(Entries);
  localparam int SlotBits = IndexBits > 0 ? IndexBits : 1;
  localparam int TagBits = KeyBits - IndexBits;
  localparam int SumBits = StepBits + CounterBits;

  // ---- Look up. While clearing, slot_q counts through the slots instead.
  logic                valid_q;   // the update stage holds a path
  logic [SlotBits-1:0] slot;      // the slot of the path at the input
  logic [SlotBits-1:0] slot_q;    // the slot of the path in the update stage
  logic [KeyBits-1:0]  key_q;     // that path's key
  logic [StepBits-1:0] weight_q;  // and its weight

  hl_placement #(
    .KeyBits(KeyBits), .HeadBits(HeadBits), .IndexBits(IndexBits), .Hash(hl_pkg::HashXor)
  ) u_placement (.key_i(in_key_i), .set_o(slot));

  always_ff @(posedge clk_i) begin
    valid_q   <= in_valid_i && !clearing_o;
    dropped_o <= in_valid_i && clearing_o;
    slot_q    <= clearing_o ? slot_q + 1'b1 : slot;
    key_q     <= in_key_i;
    weight_q  <= in_weight_i;
    if (slot_q == SlotBits'(Entries - 1)) clearing_o <= 1'b0;
    if (!rst_ni) {clearing_o, valid_q, dropped_o, slot_q} <= {3'b100, SlotBits'(0)};
  end

  // ---- Update
  logic                   hit;           // the slot holds this path
  logic                   carries;       // the sum overflows the counter
  logic [TagBits-1:0]     tag;           // the path's key, less the bits that its slot implies
  logic [TagBits-1:0]     stored_tag;    // the slot's tag before the update
  logic [CounterBits-1:0] count;         // the slot's count after the update
  logic [CounterBits-1:0] stored_count;  // and before
  logic [SumBits-1:0]     sum;           // stored_count + weight_q, with the carry above it
`ifdef FORMAL
  logic [Entries*(TagBits+CounterBits)-1:0] f_slots;  // the whole RAM
`endif

  assign tag     = key_q[KeyBits-1:IndexBits];
  assign hit     = stored_tag == tag;
  assign sum     = SumBits'(stored_count) + SumBits'(weight_q);
  assign carries = sum[SumBits-1:CounterBits] != '0;
  assign count   = carries && !hit ? '1 : sum[CounterBits-1:0];

  logic [TagBits+CounterBits+1:0] unused_bypass;

  hl_forwarding_ram #(.Width(TagBits + CounterBits), .Depth(Entries)) u_slots (
`ifdef FORMAL
    .f_words_o(f_slots),
`endif
    .clk_i, .write_i(valid_q || clearing_o), .write_addr_i(slot_q),
    .write_data_i(clearing_o ? '0 : {tag, count}),
    .read_addr_i(slot), .read_data_o({stored_tag, stored_count}),
    .stored_o(unused_bypass[2+:TagBits+CounterBits]), .replaced_o(unused_bypass[1:0])
  );

  always_ff @(posedge clk_i) begin
    out_valid_o  <= rst_ni && valid_q && hit && carries;
    out_key_o    <= key_q;
    out_weight_o <= sum[SumBits-1:CounterBits];
  end

`ifdef FORMAL
  // Every path is reported as dropped, or finds its slot as all paths before it left it.
  always @(posedge clk_i) begin
    if ($initstate) assume (!rst_ni);
    else begin
      none_lost: assert (2'(valid_q) + 2'(dropped_o) == 2'($past(in_valid_i && rst_ni)));
      if (valid_q) begin
        assert (!clearing_o);
        assert ({stored_tag, stored_count} ==
                f_slots[slot_q*(TagBits+CounterBits)+:TagBits+CounterBits]);
      end
      cover (out_valid_o);
      cover (dropped_o);
    end
  end
`endif
endmodule

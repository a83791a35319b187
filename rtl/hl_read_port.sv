// Picks one entry out of the set that the ways have just read, and restores its whole key from tag
// and set. It takes a request in every cycle, with no handshake. The entry comes 2 cycles after its
// request, and stays until the next one does.
module hl_read_port #(
  parameter  int Ways        = 4,
  parameter  int IndexBits   = 6,
  parameter  int Hash        = 0,
  parameter  int KeyBits     = 41,
  parameter  int HeadBits    = 24,
  parameter  int CounterBits = 16,
  localparam int SetBits     = IndexBits > 0 ? IndexBits : 1,
  localparam int WayBits     = Ways > 1 ? $clog2(Ways) : 1,
  localparam int TagBits     = KeyBits - IndexBits
) (
  input  logic                        clk_i,
  input  logic                        request_i,  // the ways read set_i in this cycle
  input  logic [SetBits-1:0]          set_i,
  input  logic [WayBits-1:0]          way_i,
  input  logic [Ways*TagBits-1:0]     tags_i,     // each way's RAM's, 1 cycle after the request
  input  logic [Ways*CounterBits-1:0] counts_i,   // each way's then, after forwarding
  input  logic [2*TagBits-1:0]        recent_tags_i,  // these two are as hl_tag_mux has them
  input  logic [Ways*2-1:0]           replaced_i,
  output logic                        valid_o,    // a pulse: key_o and count_o are new
  output logic [KeyBits-1:0]          key_o,
  output logic [CounterBits-1:0]      count_o
);
  logic                   request_q;  // there was a request in the previous cycle
  logic [SetBits-1:0]     set_q;      // its set
  logic [Ways-1:0]        way_q;      // its way, one-hot
  logic [TagBits-1:0]     tag;        // that way's tag
  logic [CounterBits-1:0] count;      // and count

  hl_tag_mux #(.Ways(Ways), .TagBits(TagBits), .Recent(2)) u_tag (
    .way_i(way_q), .stored_i(tags_i), .recent_i(recent_tags_i), .replaced_i, .tag_o(tag)
  );

  hl_mux #(.Width(CounterBits), .Inputs(Ways)) u_count (
    .select_i(way_q), .words_i(counts_i), .word_o(count)
  );

  logic [TagBits-1:0] entry_tag_q;  // of the entry that is shown
  logic [SetBits-1:0] entry_set_q;
  logic [Ways-1:0]    entry_way_q;

  always_ff @(posedge clk_i) begin
    {request_q, set_q} <= {request_i, set_i};
    way_q   <= Ways > 1 && 32'(way_i) < Ways ? Ways'(1) << way_i : Ways'(1);
    valid_o <= request_q;
    if (request_q) {entry_tag_q, entry_set_q, entry_way_q, count_o} <= {tag, set_q, way_q, count};
  end

  hl_key_restorer #(
    .Ways(Ways), .IndexBits(IndexBits), .Hash(Hash), .KeyBits(KeyBits), .HeadBits(HeadBits)
  ) u_restorer (.tag_i(entry_tag_q), .set_i(entry_set_q), .way_i(entry_way_q), .key_o);
endmodule

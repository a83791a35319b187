// Picks one entry out of the set that the ways have just read, and restores its key. The entry
// comes 2 cycles after its request, and stays until the next one does.
module hl_read_port #(
  parameter  int Ways          = 4,
  parameter  int IndexBits     = 6,
  parameter  int AddressBits   = 24,
  parameter  int SignatureBits = 16,
  parameter  int CounterBits   = 16,
  localparam int SetBits       = IndexBits > 0 ? IndexBits : 1,
  localparam int WayBits       = Ways > 1 ? $clog2(Ways) : 1,
  localparam int KeyBits       = 1 + SignatureBits + AddressBits,
  localparam int TagBits       = KeyBits - IndexBits
) (
  input  logic                        clk_i,
  input  logic                        request_i,
  input  logic [SetBits-1:0]          set_i,
  input  logic [WayBits-1:0]          way_i,
  input  logic [Ways*TagBits-1:0]     tags_i,  // of that set, 1 cycle after the request
  input  logic [Ways*CounterBits-1:0] counts_i,
  output logic                        valid_o,
  output logic [KeyBits-1:0]          key_o,
  output logic [CounterBits-1:0]      count_o
);
  logic               request_q;
  logic [SetBits-1:0] set_q;
  logic [WayBits-1:0] way_q;
  logic [KeyBits-1:0] placed_q;

  always_ff @(posedge clk_i) begin
    {request_q, set_q, way_q} <= {request_i, set_i, way_i};
    valid_o <= request_q;
    for (int way = 0; way < Ways; way++) begin
      if (request_q && way_q == WayBits'(way)) begin
        placed_q <= KeyBits'({tags_i[way*TagBits+:TagBits], set_q} >> (SetBits - IndexBits));
        count_o  <= counts_i[way*CounterBits+:CounterBits];
      end
    end
  end

  hl_placement #(
    .AddressBits(AddressBits), .SignatureBits(SignatureBits), .IndexBits(IndexBits)
  ) u_placement (.key_i(placed_q), .key_o);
endmodule

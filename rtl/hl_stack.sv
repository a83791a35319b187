// A stack in RAM that loses its oldest word when full. Takes a push or a pop in every cycle, with
// no handshake. top_o shows the new top 1 cycle after a pop, and 2 cycles after a push.
module hl_stack #(
  parameter int Width = 16,
  parameter int Depth = 16
) (
`ifdef FORMAL
  output logic [Depth*Width-1:0] f_used_o,  // the words in use, from the top down; then 0
`endif
  input  logic             clk_i,
  input  logic             clear_i,  // overrides a push or pop
  input  logic             push_i,
  input  logic [Width-1:0] data_i,
  input  logic             pop_i,    // never with a push, and never when empty
  output logic             empty_o,
  output logic [Width-1:0] top_o
);
  localparam int AddrBits = Depth > 1 ? $clog2(Depth) : 1;
  localparam int UsedBits = $clog2(Depth + 1);
  localparam logic [AddrBits-1:0] Last = AddrBits'(Depth - 1);
  localparam bit Wraps = Depth != 2 ** AddrBits;  // a pointer must be wrapped explicitly

  // The RAM is a circular buffer, so a push onto a full stack overwrites the oldest word.
  logic [AddrBits-1:0] top_q;      // the address of the top word
  logic [AddrBits-1:0] after_pop;  // the same once this cycle's pop, if any, is done
  logic [AddrBits-1:0] above;      // the address that a push writes
  logic [AddrBits-1:0] below;      // the address of the word under the top
  logic [UsedBits-1:0] used_q;     // how many words the stack holds
`ifdef FORMAL
  logic [Depth*Width-1:0] f_words;  // the whole RAM
`endif

  assign above     = Wraps && top_q == Last ? '0 : top_q + 1'b1;
  assign below     = Wraps && top_q == '0 ? Last : top_q - 1'b1;
  assign after_pop = pop_i ? below : top_q;
  assign empty_o   = used_q == '0;

  always_ff @(posedge clk_i) begin
    top_q <= push_i ? above : after_pop;
    if (pop_i || (push_i && used_q != UsedBits'(Depth))) begin
      used_q <= used_q + (push_i ? UsedBits'(1) : '1);
    end
    if (clear_i) {top_q, used_q} <= '0;
  end

  hl_ram #(.Width(Width), .Depth(Depth)) u_words (
`ifdef FORMAL
    .f_words_o(f_words),
`endif
    .clk_i, .write_i(push_i), .write_addr_i(above), .write_data_i(data_i),
    .read_addr_i(after_pop), .read_data_o(top_o)
  );

`ifdef FORMAL
  for (genvar i = 0; i < Depth; i++) begin : g_proof
    assign f_used_o[i*Width+:Width] = i < used_q ? f_words[(top_q+Depth-i)%Depth*Width+:Width] : '0;
  end

  always @(posedge clk_i) begin
    if ($initstate) assume (clear_i);
    else begin
      assert (used_q <= Depth && top_q < Depth);
      if (!empty_o && !$past(push_i)) shows_its_top: assert (top_o == f_used_o[0+:Width]);
    end
  end
`endif
endmodule

// A first-in, first-out queue in RAM. Latency 2 cycles. The input has no ready signal: a full queue
// drops the new word, unless another leaves in the same cycle. A word leaves in a cycle in which
// out_valid_o and out_ready_i are both high.
module hl_queue #(
  parameter int Width = 16,
  parameter int Depth = 16
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             in_valid_i,
  input  logic [Width-1:0] in_data_i,
  output logic             dropped_o,    // the word of the previous cycle was lost
  output logic             out_valid_o,  // once high, held with its data until ready
  input  logic             out_ready_i,
  output logic [Width-1:0] out_data_o,
  output logic             filling_o,    // it is at least half full
  output logic             empty_o       // it holds no word, not even one that is not yet valid
);
  localparam int AddrBits = Depth > 1 ? $clog2(Depth) : 1;
  localparam int UsedBits = $clog2(Depth + 1);

  function automatic logic [AddrBits-1:0] successor(input logic [AddrBits-1:0] place);
    successor = Depth != 2 ** AddrBits && place == AddrBits'(Depth - 1) ? '0 : place + 1'b1;
  endfunction

  logic [AddrBits-1:0] front_q;  // the address of the oldest word
  logic [AddrBits-1:0] front_d;  // the same in the next cycle
  logic [AddrBits-1:0] back_q;   // the address for the next word to come
  logic [UsedBits-1:0] used_q;   // how many words it holds
  logic                push;     // a word is stored in this cycle
  logic                pop;      // a word leaves in this cycle
`ifdef FORMAL
  logic [Depth*Width-1:0] f_words;  // the whole RAM
`endif

  assign pop     = out_valid_o && out_ready_i;
  assign push    = in_valid_i && (used_q != UsedBits'(Depth) || pop);
  assign front_d = pop ? successor(front_q) : front_q;
  assign empty_o = used_q == '0;

  assign filling_o = used_q >= UsedBits'((Depth + 1) / 2);

  always_ff @(posedge clk_i) begin
    front_q     <= front_d;
    dropped_o   <= in_valid_i && !push;
    out_valid_o <= used_q != UsedBits'(pop);
    if (push) back_q <= successor(back_q);
    if (push != pop) used_q <= used_q + (pop ? '1 : UsedBits'(1));
    if (!rst_ni) {front_q, back_q, used_q, dropped_o, out_valid_o} <= '0;
  end

  // out_valid_o rises only once the word can have been read back, so the result of reading a word
  // while it is written is never used.
  hl_ram #(.Width(Width), .Depth(Depth)) u_words (
`ifdef FORMAL
    .f_words_o(f_words),
`endif
    .clk_i, .write_i(push), .write_addr_i(back_q), .write_data_i(in_data_i),
    .read_addr_i(front_d), .read_data_o(out_data_o)
  );

`ifdef FORMAL
  // Every word is reported as dropped, or comes out unchanged and in its turn. The solver picks one
  // to watch.
  (* anyseq *) logic f_picks;         // watch the word that comes in this cycle
  logic              f_watching_q;    // the watched word is in the queue
  logic [UsedBits:0] f_unreported_q;  // words that came, and have neither left nor been reported
  logic [UsedBits:0] f_ahead_q;       // words ahead of the watched one
  logic [UsedBits:0] f_waiting;       // f_unreported_q, less a drop that is reported now
  logic [Width-1:0]  f_word_q;        // the watched word

  assign f_waiting = f_unreported_q - dropped_o;

  always @(posedge clk_i) begin
    f_unreported_q <= f_waiting + in_valid_i - pop;
    if (!f_watching_q) begin
      {f_watching_q, f_word_q} <= {f_picks && push, in_data_i};
      f_ahead_q <= f_waiting - pop;
    end else if (pop) begin
      f_watching_q <= f_ahead_q != '0;
      f_ahead_q    <= f_ahead_q - 1'b1;
    end
    if (!rst_ni) {f_watching_q, f_unreported_q} <= '0;

    if ($initstate) assume (!rst_ni);
    else begin
      none_lost: assert (f_waiting == used_q);
      assert (used_q <= Depth && front_q < Depth && back_q == (front_q + used_q) % Depth);
      if (out_valid_o) assert (!empty_o);
      if (dropped_o) drops_only_when_full: assert ($past(used_q) == Depth);
      if (f_watching_q) begin
        assert (f_ahead_q < used_q);
        assert (f_words[(front_q+f_ahead_q)%Depth*Width+:Width] == f_word_q);
        if (out_valid_o && f_ahead_q == '0) unchanged: assert (out_data_o == f_word_q);
      end
      cover (dropped_o && f_watching_q && pop && f_ahead_q == '0);
    end
  end
`endif
endmodule

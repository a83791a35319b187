// A first-in, first-out queue in RAM whose input cannot be stalled: when full, it drops the new
// word. Latency 2 cycles. A word that leaves makes room for one that comes in the same cycle.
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
  output logic             empty_o
);
  localparam int AddrBits = Depth > 1 ? $clog2(Depth) : 1;
  localparam int UsedBits = $clog2(Depth + 1);

  function automatic logic [AddrBits-1:0] after(input logic [AddrBits-1:0] place);
    after = Depth != 2 ** AddrBits && place == AddrBits'(Depth - 1) ? '0 : place + 1'b1;
  endfunction

  logic [AddrBits-1:0] front_q, front_d, back_q;
  logic [UsedBits-1:0] used_q;
  logic                push, pop;
`ifdef FORMAL
  logic [Depth*Width-1:0] f_words;
`endif

  assign pop     = out_valid_o && out_ready_i;
  assign push    = in_valid_i && (used_q != UsedBits'(Depth) || pop);
  assign front_d = pop ? after(front_q) : front_q;
  assign empty_o = used_q == '0;

  always_ff @(posedge clk_i) begin
    front_q     <= front_d;
    dropped_o   <= in_valid_i && !push;
    out_valid_o <= used_q != UsedBits'(pop);
    if (push) back_q <= after(back_q);
    if (push != pop) used_q <= used_q + (pop ? '1 : UsedBits'(1));
    if (!rst_ni) {front_q, back_q, used_q, dropped_o, out_valid_o} <= '0;
  end

  // A word is shown only once it can have been read back, so no read that meets a write is used.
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
  (* anyseq *) logic f_picks;
  logic f_watching_q;
  logic [UsedBits:0] f_owed_q, f_ahead_q, f_waiting;
  logic [Width-1:0] f_word_q;

  assign f_waiting = f_owed_q - dropped_o;

  always @(posedge clk_i) begin
    f_owed_q <= f_waiting + in_valid_i - pop;
    if (!f_watching_q) begin
      {f_watching_q, f_word_q} <= {f_picks && push, in_data_i};
      f_ahead_q <= f_waiting - pop;
    end else if (pop) begin
      f_watching_q <= f_ahead_q != '0;
      f_ahead_q    <= f_ahead_q - 1'b1;
    end
    if (!rst_ni) {f_watching_q, f_owed_q} <= '0;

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

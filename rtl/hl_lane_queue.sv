// A first-in, first-out queue in RAM that takes several words in a cycle, and can give several.
// Latency 2 cycles. Lane 0, in the low bits, is the oldest on both sides.
//
// Any of the input lanes may be valid, and they have no ready signal: the oldest words that fit are
// stored, and the rest dropped. A word's place is free again in the cycle after it leaves. The
// output lanes show the oldest words; those that are valid and ready leave.
//
// Consecutive words lie in consecutive banks, so no bank has more than one write and one read:
//
//   in lanes --> close the gaps, --> bank 0: words 0, 4, 8 ... --> rotate the oldest --> out lanes
//                and rotate          bank 1: words 1, 5, 9 ...     into lane 0
//                                    ...
module hl_lane_queue #(
  parameter int Width    = 16,
  parameter int Depth    = 16,  // the banks have room for a multiple of their number
  parameter int InLanes  = 4,   // 2 to 4
  parameter int OutLanes = 1    // at most InLanes
) (
  input  logic                      clk_i,
  input  logic                      rst_ni,
  input  logic [InLanes-1:0]        in_valid_i,
  input  logic [InLanes*Width-1:0]  in_data_i,
  output logic [InLanes-1:0]        dropped_o,    // a bit for each lost in the previous cycle
  output logic [OutLanes-1:0]       out_valid_o,  // a lane only if all below it are
  input  logic [OutLanes-1:0]       out_ready_i,  // likewise, among the valid lanes
  output logic [OutLanes*Width-1:0] out_data_o,
  output logic                      empty_o       // it holds no word, not even one not yet valid
);
  localparam int CountBits = $clog2(InLanes + 1);
  localparam int BankBits = $clog2(InLanes);
  localparam int Banks = 2 ** BankBits;
  localparam int Rows = (Depth + Banks - 1) / Banks;
  localparam int RowBits = Rows > 1 ? $clog2(Rows) : 1;
  localparam int UsedBits = $clog2(Depth + InLanes + 1);

  function automatic logic [RowBits-1:0] successor(input logic [RowBits-1:0] row);
    successor = Rows != 2 ** RowBits && row == RowBits'(Rows - 1) ? '0 : row + 1'b1;
  endfunction

  function automatic logic [CountBits-1:0] ones(input logic [InLanes-1:0] lanes);
    ones = '0;
    for (int i = 0; i < InLanes; i++) ones = ones + CountBits'(lanes[i]);
  endfunction

  logic [UsedBits-1:0]    used_q;   // how many words it holds
  logic [BankBits-1:0]    front_q;  // the bank of the oldest word
  logic [BankBits-1:0]    back_q;   // the bank for the next word to come
  logic [Banks-1:0]       stores;   // bit i: the cycle has an (i + 1)th word, and it fits
  logic [Banks-1:0]       pops;     // bit i: the word in output lane i leaves
  logic [CountBits-1:0]   offered;  // how many words come in this cycle
  logic [CountBits-1:0]   stored;   // how many of them fit
  logic [CountBits-1:0]   popped;   // how many leave
  logic [UsedBits-1:0]    staying;  // how many of those that it holds do not
  logic [Banks*Width-1:0] fronts;   // each bank's oldest word
`ifdef FORMAL
  logic [Banks*Rows*Width-1:0] f_words;   // all the RAMs
  logic [Banks*RowBits-1:0]    f_fronts;  // each bank's front row
  logic [Banks*RowBits-1:0]    f_backs;   // and its back row
`endif

  always_comb begin
    for (int i = 0; i < Banks; i++) stores[i] = i < 32'(offered) && i + 32'(used_q) < Depth;
  end

  assign pops    = Banks'({out_valid_o & out_ready_i});
  assign offered = ones(in_valid_i);
  assign stored  = ones(InLanes'(stores));
  assign popped  = ones(InLanes'(pops));
  assign staying = used_q - UsedBits'(popped);
  assign empty_o = used_q == '0;

  // A word becomes valid only once it can have been read back, so the result of reading a word
  // while it is written is never used.
  always_ff @(posedge clk_i) begin
    used_q  <= staying + UsedBits'(stored);
    front_q <= front_q + BankBits'(popped);
    back_q  <= back_q + BankBits'(stored);
    for (int i = 0; i < InLanes; i++) dropped_o[i] <= i < 32'(offered) && !stores[i];
    for (int i = 0; i < OutLanes; i++) out_valid_o[i] <= staying > UsedBits'(i);
    if (!rst_ni) {used_q, front_q, back_q, dropped_o, out_valid_o} <= '0;
  end

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    logic [BankBits-1:0] rank;         // of this cycle's words, the one that belongs here
    logic [BankBits-1:0] out_lane;     // the output lane that shows this bank
    logic [Width-1:0]    word;         // the word of that rank
    logic [RowBits-1:0]  back_row_q;   // where it goes
    logic [RowBits-1:0]  front_row_q;  // the row of this bank's oldest word
    logic [RowBits-1:0]  front_row_d;  // the same in the next cycle

    assign rank        = BankBits'(bank) - back_q;
    assign out_lane    = BankBits'(bank) - front_q;
    assign front_row_d = pops[out_lane] ? successor(front_row_q) : front_row_q;

    // The youngest lane with `rank` valid lanes before it is the valid one, if any is.
    always_comb begin
      word = in_data_i[0+:Width];
      for (int i = 1; i < InLanes; i++) begin
        if (ones(in_valid_i & ~({InLanes{1'b1}} << i)) == CountBits'(rank)) begin
          word = in_data_i[i*Width+:Width];
        end
      end
    end

    always_ff @(posedge clk_i) begin
      front_row_q <= front_row_d;
      if (stores[rank]) back_row_q <= successor(back_row_q);
      if (!rst_ni) {front_row_q, back_row_q} <= '0;
    end

    hl_ram #(.Width(Width), .Depth(Rows)) u_words (
`ifdef FORMAL
      .f_words_o(f_words[bank*Rows*Width+:Rows*Width]),
`endif
      .clk_i, .write_i(stores[rank]), .write_addr_i(back_row_q), .write_data_i(word),
      .read_addr_i(front_row_d), .read_data_o(fronts[bank*Width+:Width])
    );

`ifdef FORMAL
    assign f_fronts[bank*RowBits+:RowBits] = front_row_q;
    assign f_backs[bank*RowBits+:RowBits]  = back_row_q;
`endif
  end

  always_comb begin
    for (int lane = 0; lane < OutLanes; lane++) begin
      out_data_o[lane*Width+:Width] = fronts[0+:Width];
      for (int bank = 1; bank < Banks; bank++) begin
        if (front_q == BankBits'(bank - lane)) begin
          out_data_o[lane*Width+:Width] = fronts[bank*Width+:Width];
        end
      end
    end
  end

`ifdef FORMAL
  // Every word is reported as dropped, or comes out unchanged and in its turn. The solver picks one
  // to watch. Place p is row p / Banks of bank p % Banks.
  localparam int Places = Banks * Rows;

  (* anyseq *) logic [BankBits-1:0] f_lane;  // watch the word that comes in this lane, if one does
  logic             f_watching_q;    // the watched word is in the queue
  logic [7:0]       f_unreported_q;  // words that came, and have neither left nor been reported
  logic [7:0]       f_ahead_q;       // words ahead of the watched one
  logic [Width-1:0] f_word_q;        // the watched word
  logic [7:0]       f_waiting;       // f_unreported_q, less the drops that are reported now
  logic [7:0]       f_rank;          // valid lanes below f_lane
  logic [7:0]       f_front;         // the place of the oldest word
  logic [7:0]       f_back;          // the place for the next
  logic [7:0]       f_place;         // the place of the watched one

  function automatic logic [7:0] f_after(input logic [7:0] place, input logic [7:0] words);
    f_after = place + words >= Places ? place + words - Places : place + words;
  endfunction

  assign f_waiting = f_unreported_q - ones(dropped_o);
  assign f_rank    = ones(in_valid_i & ~({InLanes{1'b1}} << f_lane));
  assign f_front   = {f_fronts[front_q*RowBits+:RowBits], front_q};
  assign f_back    = f_after(f_front, used_q);
  assign f_place   = f_after(f_front, f_ahead_q);

  always @(posedge clk_i) begin
    f_unreported_q <= f_waiting + offered - popped;
    if (!f_watching_q) begin
      f_watching_q <= f_lane < InLanes && in_valid_i[f_lane] && f_waiting + f_rank < Depth;
      f_word_q     <= in_data_i[f_lane*Width+:Width];
      f_ahead_q    <= f_waiting + f_rank - popped;
    end else begin
      f_watching_q <= f_ahead_q >= popped;
      f_ahead_q    <= f_ahead_q - popped;
    end
    if (!rst_ni) {f_watching_q, f_unreported_q} <= '0;

    if ($initstate) assume (!rst_ni);
    else begin
      assume ((pops & (pops + 1'b1)) == '0);
      none_lost: assert (f_waiting == used_q);
      assert (used_q <= Depth && f_front < Places && back_q == BankBits'(f_back));
      assert ((out_valid_o & (out_valid_o + 1'b1)) == '0 && ones(out_valid_o) <= used_q);
      for (int bank = 0; bank < Banks; bank++) begin
        assert (f_fronts[bank*RowBits+:RowBits] ==
                f_after(f_front, {BankBits'(bank - front_q)}) >> BankBits);
        assert (f_backs[bank*RowBits+:RowBits] ==
                f_after(f_back, {BankBits'(bank - back_q)}) >> BankBits);
      end
      if (dropped_o != '0) drops_only_when_full: assert ($past(used_q + stored) == Depth);
      if (f_watching_q) begin
        assert (f_ahead_q < used_q);
        assert (f_words[(f_place%Banks*Rows+f_place/Banks)*Width+:Width] == f_word_q);
        if (f_ahead_q < OutLanes && out_valid_o[f_ahead_q]) begin
          unchanged: assert (out_data_o[f_ahead_q*Width+:Width] == f_word_q);
        end
      end
      cover (ones(dropped_o) > 1 && f_watching_q && pops[OutLanes-1] && f_ahead_q == OutLanes - 1);
    end
  end
`endif
endmodule

// Holds the suspended frames, and finds the one that a return resumes. Takes a push or a search in
// every cycle, with no handshake.
//
//   cycle 0   seek_i     the return's target is compared with every frame's address
//   cycle 1   pop_i      the newest frame that matched is chosen, and read
//   cycle 2   found_o    data_o shows it
//
// The frames lie in a ring of slots, so a push onto a full stack overwrites the oldest. A frame's
// data is in RAM. Its address is in flip-flops, where all can be compared at once.
//
// A search goes down from the top, and all the way round. The top then moves to just below the
// frame that it found. The frames that it passed over stay until pushes overwrite them, so a
// coroutine that is resumed before then is found too, last of all.
module hl_stack #(
  parameter int Width      = 16,
  parameter int Depth      = 16,
  parameter int ReturnBits = 12
) (
`ifdef FORMAL
  output logic [Depth-1:0]       f_held_o,
  output logic [Depth*Width-1:0] f_words_o,
`endif
  input  logic                  clk_i,
  input  logic                  clear_i,      // overrides a push or pop
  input  logic                  seek_i,       // a pop comes in the next cycle
  input  logic                  seek_trap_i,  // it wants a trap's frame, not a call's
  input  logic [ReturnBits-1:0] target_i,     // where it returns to
  input  logic                  push_i,
  input  logic                  pop_i,        // never with a push
  input  logic                  trap_i,       // the push or pop is a trap's, not a call's
  input  logic [ReturnBits-1:0] pc_i,         // the address of the call or trap that pushes
  input  logic [Width-1:0]      data_i,
  output logic                  found_o,      // the previous cycle's pop found its frame
  output logic [Width-1:0]      data_o
);
  localparam int SlotBits = Depth > 1 ? $clog2(Depth) : 1;
  localparam logic [SlotBits-1:0] Last = SlotBits'(Depth - 1);
  localparam bit Wraps = Depth != 2 ** SlotBits;  // a pointer must be wrapped explicitly

  logic [ReturnBits-1:0] pcs[Depth];    // the address of each frame's call or trap
  logic                  traps[Depth];  // the slot's frame is a trap's
  logic [Depth-1:0]      held_q;        // the slot holds a frame that has not been resumed
  logic [SlotBits-1:0]   next_q;        // the slot above the top, which a push fills
  logic [Depth-1:0]      fills;         // this cycle's push fills the slot
`ifdef FORMAL
  logic [Depth*Width-1:0] f_words;  // the whole RAM

  assign f_held_o  = held_q;
  assign f_words_o = f_words;
`endif

  assign fills = Depth'(push_i) << next_q;

`ifndef SYNTHESIS
  logic [$clog2(Depth+1)-1:0] unused_frames;  // how many are held, which waveforms show

  assign unused_frames = ($clog2(Depth + 1))'($countones(held_q));
`endif

  // ---- Cycle 0. A call returns 1 to 15 bytes past itself. A trap may also return to itself.
  //
  // Each bound is tested by the carry out of a sum, which on an FPGA takes no look-up table.
  logic [ReturnBits-1:0] not_first;  // the lowest address that matches, inverted
  logic                  straddles;  // the addresses that match wrap round through 0
  logic [Depth-1:0]      matches_q;  // the slot's address and kind suit the return

  assign {straddles, not_first} = {1'b0, ~target_i} + (ReturnBits + 1)'(15);

  function automatic logic carries(input logic [ReturnBits-1:0] a, input logic [ReturnBits-1:0] b,
                                   input logic carry_in);
    carries = 1'(({1'b0, a} + {1'b0, b} + (ReturnBits + 1)'(carry_in)) >> ReturnBits);
  endfunction

  function automatic logic suits(input logic trap, input logic [ReturnBits-1:0] pc);
    suits = trap == seek_trap_i &&
            (carries(pc, not_first, 1'b1) ^ carries(pc, ~target_i, !seek_trap_i) ^ straddles);
  endfunction

  always_ff @(posedge clk_i) begin
    if (seek_i) begin
      for (int i = 0; i < Depth; i++) begin
        matches_q[i] <= fills[i] ? suits(trap_i, pc_i) : suits(traps[i], pcs[i]);
      end
    end
  end

  // ---- Cycle 1. A signal's handler ends with a plain return that follows no call. That one must
  // not search, or it might match some frame by chance.
  logic [Depth-1:0]    hits;        // the slot holds a frame that matches
  logic [Depth-1:0]    below;       // the slot is numbered below next_q, so it is searched first
  logic [SlotBits-1:0] top;         // the slot that is searched first of all
  logic [SlotBits-1:0] slot;        // the first hit
  logic                trapped_q;   // there has been a trap since the last return from one
  logic                in_handler;  // there has, and the top frame is a trap's
  logic                finds;       // this cycle's pop resumes the frame in `slot`

  function automatic logic [SlotBits-1:0] highest(input logic [Depth-1:0] slots);
    highest = '0;
    if (slots != '0) begin  // this changes nothing, but in most cycles spares a simulator the loop
      for (int i = 0; i < Depth; i++) if (slots[i]) highest = SlotBits'(i);
    end
  endfunction

  assign hits       = matches_q & held_q;
  assign below      = ~({Depth{1'b1}} << next_q);
  assign slot       = (hits & below) != '0 ? highest(hits & below) : highest(hits);
  assign top        = Wraps && next_q == '0 ? Last : next_q - 1'b1;
  assign in_handler = trapped_q && held_q[top] && traps[top];
  assign finds      = pop_i && hits != '0 && (trap_i || !in_handler);

  always_ff @(posedge clk_i) begin
    found_o <= finds;
    if (push_i) begin
      pcs[next_q]   <= pc_i;
      traps[next_q] <= trap_i;
      next_q        <= Wraps && next_q == Last ? '0 : next_q + 1'b1;
    end
    if (finds) next_q <= slot;
    held_q <= held_q & ~(Depth'(finds) << slot) | fills;
    if (trap_i && (push_i || pop_i)) trapped_q <= push_i;
    if (clear_i) {found_o, next_q, held_q, trapped_q} <= '0;
  end

  hl_ram #(.Width(Width), .Depth(Depth)) u_words (
`ifdef FORMAL
    .f_words_o(f_words),
`endif
    .clk_i, .write_i(push_i), .write_addr_i(next_q), .write_data_i(data_i),
    .read_addr_i(slot), .read_data_o(data_o)
  );

`ifdef FORMAL
  logic [ReturnBits-1:0] f_target_q;  // where this cycle's pop returns to
  logic [Depth-1:0]      f_wanted;    // the slot holds a frame that the pop may resume

  for (genvar i = 0; i < Depth; i++) begin : g_proof
    logic [ReturnBits-1:0] distance;

    assign distance    = f_target_q - pcs[i];
    assign f_wanted[i] = held_q[i] && traps[i] == trap_i && distance <= 15 && distance >= !trap_i;
  end

  always @(posedge clk_i) begin
    f_target_q <= target_i;
    if ($initstate) assume (clear_i);
    else begin
      assert (next_q < Depth && top < Depth);
      if (pop_i && (trap_i || !in_handler)) finds_if_held: assert (finds == (f_wanted != '0));
      if (finds) finds_its_own: assert (f_wanted[slot]);
      for (int i = 0; i < Depth; i++) begin
        if (finds && f_wanted[i]) begin
          assert ((Depth + top - slot) % Depth <= (Depth + top - i) % Depth);
        end
      end
      if (found_o) shows_it: assert (data_o == $past(f_words[slot*Width+:Width]));
      if (found_o) resumes_once: assert (!held_q[next_q]);
      cover (finds && slot != top && below[slot]);
      cover (finds && !below[slot] && !held_q[top]);
    end
  end
`endif
endmodule

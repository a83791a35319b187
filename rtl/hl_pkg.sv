// The type of a branch, and the constants that the modules share with each other and the C model.
package hl_pkg;
  // Kinds of branch, numbered as in traces/format/branch.h.
  localparam logic [3:0] KindTaken = 4'd0;
  localparam logic [3:0] KindNotTaken = 4'd1;
  localparam logic [3:0] KindJump = 4'd2;
  localparam logic [3:0] KindIjump = 4'd3;
  localparam logic [3:0] KindCall = 4'd4;
  localparam logic [3:0] KindIcall = 4'd5;
  localparam logic [3:0] KindRet = 4'd6;
  localparam logic [3:0] KindTrap = 4'd7;
  localparam logic [3:0] KindTrapRet = 4'd8;

  // A retired branch, as every module from the adapters to the former passes it on. Only the ports
  // of hl_block, hl_detector and hl_front_end spell the fields out.
  //
  // A package's type cannot depend on a module's parameter, so addresses have the greatest width,
  // and their bits from PcBits up are 0. Synthesis removes those bits, and any field that nothing
  // reads. Never declare an array of these: Yosys 0.23 builds the wrong circuit for one.
  typedef struct packed {
    logic        valid;  // there is a branch in this cycle; if low, the rest means nothing
    logic [3:0]  kind;   // KindTaken to KindTrapRet
    logic [31:0] insns;  // instructions since the previous branch, this one included
    logic [63:0] pc;     // its address
    logic [63:0] next;   // the address executed after it; ignored if it is not taken
  } branch_t;

  // Several lanes of those travel as one flat vector, with the oldest in the low bits.
  localparam int BranchBits = 1 + 4 + 32 + 64 + 64;

  // The bits of an action, which is what a branch does to the former. A blank lane has 0.
  localparam int Shifts = 0;    // a conditional branch, or an indirect jump that folds the path
  localparam int Indirect = 1;  // an indirect jump
  localparam int Latches = 2;   // a back edge: it ends a path and starts one
  localparam int Suspends = 3;  // a call or a trap
  localparam int Resumes = 4;   // a return from either
  localparam int OfTrap = 5;    // with one of the last two: a trap's, not a call's
  localparam int ActionBits = 6;

  // Values of the parameter Policy, numbered as in models/policy/policy.c.
  localparam int PolicyAdmit = 0;
  localparam int PolicyLfu = 1;
  localparam int PolicySpaceSaving = 2;

  // Values of the parameter Hash.
  localparam int HashXor = 0;
  localparam int HashHead = 1;
  localparam int HashSkewed = 2;

  // Values of the parameter Weight.
  localparam int WeightCount = 0;
  localparam int WeightInstructions = 1;

  // Values of the parameter Scope.
  localparam int ScopeLoops = 0;
  localparam int ScopeAll = 1;

  // The signature's CRC polynomial, at any width, is the low bits of this. It is primitive at
  // widths 8, 12, 16, 20, 24, 32, 48 and 64.
  localparam logic [63:0] SignatureTaps = 64'h0c9ae8186a36a9e7;

  // The width of a key as it is stored: a short key, or else {folded, signature, head}.
  function automatic int kept_bits(input int key_bits, input int signature_bits,
                                   input int address_bits);
    kept_bits = key_bits > 0 ? key_bits : 1 + signature_bits + address_bits;
  endfunction

  // The width of a path's weight. One that is always 1 takes no bits.
  function automatic int weight_bits(input int weight, input int counter_bits);
    weight_bits = weight == WeightCount ? 0 : counter_bits > 32 ? counter_bits : 32;
  endfunction

  // The width of a drained record's count, which is an entry's count or one path's weight.
  function automatic int record_count_bits(input int weight, input int counter_bits);
    record_count_bits = weight != WeightCount && counter_bits < 32 ? 32 : counter_bits;
  endfunction

  // The width of a whole record, {key, count, 1}, in whole 32-bit words; one if nothing drains.
  function automatic int record_bits(input int drain_period, input int weight,
                                     input int counter_bits, input int key_bits);
    record_bits = drain_period == 0 ? 32 :
                  (key_bits + record_count_bits(weight, counter_bits) + 32) / 32 * 32;
  endfunction

  // Hashes a small number to 64 pseudo-random bits, never all zero. It is called only on constants,
  // so it costs no logic.
  function automatic logic [63:0] random_constant(input logic [31:0] number);
    logic [63:0] bits;
    bits = {32'd0, number} + 64'd1;
    bits = bits * 64'h9e3779b97f4a7c15;
    bits = bits ^ (bits >> 32);
    bits = bits * 64'h9e3779b97f4a7c15;
    random_constant = bits ^ (bits >> 32);
  endfunction
endpackage

// Applies one decoded branch to the open path. Combinational. hl_former has one for each lane.
//
// A path's key is {folded, signature, head}. The signature starts as 1, and each conditional branch
// shifts its outcome in from the right:
//
//   start   taken   not taken   taken
//   0001    0011    0110        1101
//
// When the leading 1 is shifted out, or an indirect jump comes, the path is folded: the register
// goes on as a CRC, which still tells paths apart but cannot be read back as outcomes. If no path
// is open, `folded` and the signature are 0, as they are in no path.
//
// With ScopeAll, a call or a trap also opens a path at its target, and a return finishes the open
// path. If the return finds no frame, a path opens at its target.
//
// With CutPaths, nothing folds. An indirect jump finishes the path, and so does the conditional
// branch whose outcome would fill the signature. If that is taken, the next path opens at its
// target. If not, its next address is unknown, so it opens the next path at its own address, and
// its outcome is the first of that path and no part of the old one.
module hl_step #(
  parameter  int AddressBits   = 24,
  parameter  int SignatureBits = 16,
  parameter  int WeightBits    = 0,
  parameter  int ClosedOnly    = 0,
  parameter  int Scope         = hl_pkg::ScopeLoops,
  parameter  int CutPaths      = 0,
  localparam int KeyBits       = 1 + SignatureBits + AddressBits,
  localparam int PathBits      = WeightBits + KeyBits
) (
  input  logic [hl_pkg::ActionBits-1:0] action_i,    // these four are as hl_decoder gives them
  input  logic [SignatureBits-1:0]      outcome_i,
  input  logic [AddressBits-1:0]        target_i,
  input  logic [31:0]                   insns_i,
  input  logic                          discard_i,   // leave no path open after the branch
  input  logic                          open_i,      // a path is open before the branch
  input  logic [PathBits-1:0]           path_i,      // its {instructions, key}
  output logic [PathBits-1:0]           extended_o,  // the same with the branch added
  output logic                          finished_o,  // that is a finished path, and is to count
  output logic                          open_o,      // these two are as they are after the branch,
  output logic [PathBits-1:0]           path_o       // unless it is a return that finds its frame
);
  localparam bit All = Scope == hl_pkg::ScopeAll;
  localparam bit Cuts = CutPaths != 0;

  logic shifts;      // the branch shifts the signature and adds its outcome
  logic is_latch;    // it is a back edge
  logic folds;       // it is an indirect jump that folds the path
  logic jumps_away;  // it is one that cuts the path instead
  logic falls;       // it is a not-taken branch that may cut the path
  logic leaves;      // it leaves the frame
  logic unused;      // the stack's part of the action, and instructions that are not counted

  assign shifts     = action_i[hl_pkg::Shifts];
  assign is_latch   = action_i[hl_pkg::Latches];
  assign folds      = !Cuts && action_i[hl_pkg::Indirect];
  assign jumps_away = Cuts && action_i[hl_pkg::Indirect];
  assign falls      = Cuts && shifts && !outcome_i[0];
  assign leaves     = action_i[hl_pkg::Suspends] || action_i[hl_pkg::Resumes];
  assign unused     = ^{action_i[hl_pkg::OfTrap], insns_i};

  // ---- The open path, with the branch added
  logic                     folded;      // its signature has become a CRC
  logic                     fills;       // the branch's outcome is the last that would fit
  logic                     shifts_out;  // a shift pushes a 1 out of the signature
  logic [SignatureBits-1:0] signature;   // its outcomes so far
  logic [SignatureBits-1:0] feedback;    // the CRC's polynomial if a 1 is shifted out, else 0
  logic [AddressBits-1:0]   head;        // the address at which it began

  assign {folded, signature, head} = path_i[KeyBits-1:0];

  assign fills      = Cuts && shifts && signature[SignatureBits-2];
  assign shifts_out = !Cuts && signature[SignatureBits-1];
  assign feedback   = shifts_out ? hl_pkg::SignatureTaps[SignatureBits-1:0] : '0;
  assign extended_o[KeyBits-1:0] =
      shifts && !(fills && falls)
          ? {folded || shifts_out || folds, (signature << 1) ^ feedback ^ outcome_i, head}
          : {folded, signature, head};

  if (WeightBits > 0) begin : g_instructions
    logic [WeightBits:0] sum;  // the path's instructions; the top bit says to saturate

    assign sum = {1'b0, path_i[PathBits-1:KeyBits]} + (WeightBits + 1)'(insns_i);
    assign extended_o[PathBits-1:KeyBits] = sum[WeightBits] ? '1 : sum[WeightBits-1:0];
  end

  // ---- What follows the branch
  logic ends;    // it ends the open path, if there is one
  logic opens;   // a path starts at its target
  logic closes;  // it is a back edge to the open path's head, and its target is part of the path

  assign ends   = is_latch || fills || jumps_away || (All && action_i[hl_pkg::Resumes]);
  assign opens  = is_latch || fills || (jumps_away && (All || open_i)) || (All && leaves);
  assign closes = is_latch && !jumps_away && target_i == head;

  assign finished_o = ends && open_i && (ClosedOnly == 0 || closes);
  assign open_o     = !discard_i && (opens || (open_i && !leaves));

  always_comb begin
    path_o = opens ? PathBits'({SignatureBits'({falls, !falls}), target_i}) : extended_o;
    if (!open_o) path_o[KeyBits-1:AddressBits] = '0;
  end
endmodule

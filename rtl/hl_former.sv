// Forms paths from branches. Takes a branch in each lane in every cycle, with no handshake. A path
// comes out 2 cycles after the branch that ends it went in, or 5 or more if there are several lanes.
//
//   lanes --> decoders --> (buffer) --> step --> step ... --> finished paths
//                                        ^         |
//                                        +- open --+ call
//                                        |  path   v
//                                 return +------ stack
//
// A latch finishes the open path and opens a new one, whose head is the latch's target. A call or a
// trap pushes the open path, and its return pops it, so a callee's branches stay out of it.
//
// The open path goes through a step for each lane in one cycle, and each step may finish a path.
// Only the last can use the stack, so with several lanes hl_buffer regroups the branches.
module hl_former #(
  parameter  int PcBits        = 32,
  parameter  int AddressBits   = 24,
  parameter  int SignatureBits = 16,
  parameter  int WeightBits    = 0,  // of a path's instruction count: 0, or 32 and up
  parameter  int ClosedOnly    = 0,
  parameter  int Scope         = hl_pkg::ScopeLoops,
  parameter  int CutPaths      = 0,
  parameter  int StackDepth    = 16,
  parameter  int ReturnBits    = 12,
  parameter  int Lanes         = 1,
  parameter  int BufferDepth   = 16,
  localparam int KeyBits       = 1 + SignatureBits + AddressBits,
  localparam int PathBits      = WeightBits + KeyBits
) (
  input  logic                                clk_i,
  input  logic                                rst_ni,
  input  logic                                flush_i,       // before this cycle's branches
  input  logic [Lanes*hl_pkg::BranchBits-1:0] branches_i,
  output logic [Lanes-1:0]                    path_valid_o,  // by lane: a path is finished
  output logic [Lanes*PathBits-1:0]           paths_o,       // by lane: {instructions, key}
  output logic [Lanes-1:0]                    lost_o,        // a bit for each branch lost
  output logic                                busy_o         // a branch is on its way to a step
);
  localparam bit All = Scope == hl_pkg::ScopeAll;

  // A decoded branch is {instructions, detail, target, action}. Its detail is its outcome. In the
  // buffer, a call or a trap, which has no outcome, keeps its own address there instead.
  localparam int TargetBits = AddressBits > ReturnBits ? AddressBits : ReturnBits;
  localparam int DetailBits = SignatureBits > ReturnBits ? SignatureBits : ReturnBits;
  localparam int InsnBits = WeightBits > 0 ? 32 : 0;
  localparam int TargetAt = hl_pkg::ActionBits;
  localparam int DetailAt = TargetAt + TargetBits;
  localparam int InsnsAt = DetailAt + DetailBits;
  localparam int Width = InsnsAt + InsnBits;

  // ---- The branches, a cycle after they came
  logic [Lanes-1:0]        valid;    // by lane: there is one
  logic [Lanes*Width-1:0]  decoded;
  logic [Lanes*PcBits-1:0] pcs;

  for (genvar i = 0; i < Lanes; i++) begin : g_lane
    logic [hl_pkg::ActionBits-1:0] action;
    logic [SignatureBits-1:0]      outcome;
    logic [DetailBits-1:0]         detail;
    logic [PcBits-1:0]             target;
    logic [31:0]                   insns;
    logic                          unused;  // the address bits that are not kept

    hl_decoder #(.PcBits(PcBits), .SignatureBits(SignatureBits), .CutPaths(CutPaths)) u_decoder (
      .clk_i, .rst_ni, .branch_i(branches_i[i*hl_pkg::BranchBits+:hl_pkg::BranchBits]),
      .valid_o(valid[i]), .action_o(action), .outcome_o(outcome), .target_o(target),
      .pc_o(pcs[i*PcBits+:PcBits]), .insns_o(insns)
    );

    assign detail = Lanes > 1 && action[hl_pkg::Suspends] ? DetailBits'(pcs[i*PcBits+:PcBits])
                                                          : DetailBits'(outcome);
    assign decoded[i*Width+:Width] = Width'({insns, detail, TargetBits'(target), action});
    assign unused = ^{target, pcs[i*PcBits+:PcBits]};
  end

  // ---- The group that the steps take now, and what the stack must know of the next one
  logic [Lanes*Width-1:0] group;
  logic [Width-1:0]       last;         // its last lane
  logic [ReturnBits-1:0]  last_pc;      // the address of that branch
  logic                   flushes;      // the next group starts afresh
  logic                   seeks;        // it may end with a return
  logic                   seeks_trap;   // that is a trap's
  logic [ReturnBits-1:0]  seek_target;  // where it returns to
  logic                   unused;       // the other fields
  hl_pkg::branch_t        incoming;     // lane 0 of the input: the next group, if there is no buffer

  assign last     = group[(Lanes-1)*Width+:Width];
  assign incoming = branches_i[hl_pkg::BranchBits-1:0];

  if (Lanes > 1) begin : g_buffer
    logic             flush_q;     // flush_i, in step with the decoders
    logic             empty;       // the buffer is
    logic             next_valid;  // there is a next group
    logic             stepping_q;  // there is one now
    logic [Width-1:0] next_last;

    always_ff @(posedge clk_i) {flush_q, stepping_q} <= {flush_i, next_valid && rst_ni};

    hl_buffer #(.Lanes(Lanes), .Depth(BufferDepth), .Width(Width), .InsnBits(InsnBits)) u_buffer (
      .clk_i, .rst_ni, .flush_i(flush_q), .valid_i(valid), .branches_i(decoded), .lost_o,
      .empty_o(empty), .next_valid_o(next_valid), .next_flush_o(flushes), .next_last_o(next_last),
      .group_o(group)
    );

    assign last_pc     = last[DetailAt+:ReturnBits];
    assign seeks       = next_valid;
    assign seeks_trap  = next_last[hl_pkg::OfTrap];
    assign seek_target = next_last[TargetAt+:ReturnBits];
    assign busy_o      = valid != '0 || !empty || stepping_q;
    assign unused      = ^{last, next_last, incoming};
  end else begin : g_direct
    assign group       = decoded;
    assign last_pc     = ReturnBits'(pcs);
    assign flushes     = flush_i;
    assign seeks       = incoming.kind == hl_pkg::KindRet || seeks_trap;
    assign seeks_trap  = incoming.kind == hl_pkg::KindTrapRet;
    assign seek_target = ReturnBits'(incoming.next);
    assign lost_o      = '0;
    assign busy_o      = valid;
    assign unused      = ^{last, incoming};
  end

  // ---- The steps. A return's frame comes out of the stack a cycle late, just in time for them.
  logic                      discard;     // empty the stack and close the path
  logic                      resumed;     // the previous cycle's return found its frame
  logic                      started_q;   // with ScopeAll: a path is open, and so always will be
  logic [PathBits-1:0]       path_q;      // {instructions, key} after the previous cycle's group
  logic [PathBits-1:0]       frame_path;  // the same of the frame that was resumed
  logic [PathBits-1:0]       path;        // the same before this group
  logic                      open;        // that path is open
  logic [Lanes-1:0]          finished;    // by lane: its branch finishes a path
  logic [Lanes*PathBits-1:0] extended;    // by lane: the open path with its branch added

  assign discard = flushes || !rst_ni;
  assign path    = resumed ? frame_path : path_q;
  assign open    = All ? started_q : path[KeyBits-1:AddressBits] != '0;

  // `open` and `path` before each step, and after the last. They are wires, not memories.
  (* mem2reg *) logic                opens[Lanes+1]  /*verilator split_var*/;
  (* mem2reg *) logic [PathBits-1:0] paths[Lanes+1]  /*verilator split_var*/;

  assign opens[0] = open;
  assign paths[0] = path;

  for (genvar i = 0; i < Lanes; i++) begin : g_step
    hl_step #(
      .AddressBits(AddressBits), .SignatureBits(SignatureBits), .WeightBits(WeightBits),
      .ClosedOnly(ClosedOnly), .Scope(Scope), .CutPaths(CutPaths)
    ) u_step (
      .action_i(group[i*Width+:hl_pkg::ActionBits]), .target_i(group[i*Width+TargetAt+:AddressBits]),
      .outcome_i(group[i*Width+DetailAt+:SignatureBits]),
      .insns_i(32'({32'd0, group[i*Width+:Width]} >> InsnsAt)),
      .discard_i(discard && i == Lanes - 1), .open_i(opens[i]), .path_i(paths[i]),
      .extended_o(extended[i*PathBits+:PathBits]), .finished_o(finished[i]), .open_o(opens[i+1]),
      .path_o(paths[i+1])
    );
  end

  always_ff @(posedge clk_i) begin
    {started_q, path_q} <= {opens[Lanes], paths[Lanes]};
    path_valid_o        <= rst_ni ? finished : '0;
    paths_o             <= extended;
  end

  // ---- Suspended frames. The stack starts to look for a return's frame a cycle before its step.
  // With ScopeAll it holds only open paths, so that a return never has to look into its frame.
`ifdef FORMAL
  logic [StackDepth-1:0]          f_held;   // the slots that hold a frame
  logic [StackDepth*PathBits-1:0] f_paths;  // the path in each
`endif

  hl_stack #(.Width(PathBits), .Depth(StackDepth), .ReturnBits(ReturnBits)) u_stack (
`ifdef FORMAL
    .f_held_o(f_held), .f_words_o(f_paths),
`endif
    .clk_i, .clear_i(discard), .seek_i(seeks), .seek_trap_i(seeks_trap), .target_i(seek_target),
    .push_i(last[hl_pkg::Suspends] && (!All || opens[Lanes-1])), .pop_i(last[hl_pkg::Resumes]),
    .trap_i(last[hl_pkg::OfTrap]), .pc_i(last_pc), .data_i(extended[(Lanes-1)*PathBits+:PathBits]),
    .found_o(resumed), .data_o(frame_path)
  );

`ifdef FORMAL
  localparam bit Cuts = CutPaths != 0;

  // Whether a decoder could have made this branch.
  function automatic logic f_is_sound(input logic [Width-1:0] branch);
    f_is_sound = $onehot0({branch[hl_pkg::Suspends], branch[hl_pkg::Resumes],
                           branch[hl_pkg::Shifts] || branch[hl_pkg::Latches] ||
                           (Cuts && branch[hl_pkg::Indirect])}) &&
                 (!branch[hl_pkg::Shifts] || (branch[hl_pkg::Indirect] && !Cuts) ||
                  (!branch[hl_pkg::Indirect] && branch[DetailAt+:SignatureBits] <= 1));
  endfunction

  // What holds of the open path holds of every suspended one.
  for (genvar i = 0; i < StackDepth; i++) begin : g_proof
    logic [SignatureBits:0] marks;  // {folded, signature}

    assign marks = f_paths[i*PathBits+AddressBits+:SignatureBits+1];
    always @(posedge clk_i) begin
      if (!$initstate && f_held[i]) begin
        if (All) assert (started_q && marks != '0);
        if (Cuts) assert (marks[SignatureBits-:2] == '0);
      end
    end
  end

  // No path has a key that is 0 above its head, so none can be mistaken for a cleared entry.
  always @(posedge clk_i) begin
    if ($initstate) assume (!rst_ni);
    else begin
      for (int i = 0; i < Lanes; i++) begin
        assert (f_is_sound(decoded[i*Width+:Width]));
        if (Lanes > 1) assume (f_is_sound(group[i*Width+:Width]));  // the buffer changes none
        if (path_valid_o[i]) assert (paths_o[i*PathBits+AddressBits+:SignatureBits+1] != '0);
        if (path_valid_o[i] && Cuts) assert (!paths_o[i*PathBits+KeyBits-1]);
      end
      opens_iff_marked: assert (open == (path[KeyBits-1:AddressBits] != '0));
      if (Cuts) has_room: assert (path[KeyBits-1-:2] == '0);
      if (All && $past(!discard && (open || last[hl_pkg::Suspends] || last[hl_pkg::Resumes]))) begin
        stays_open: assert (open);
      end
      cover (resumed && (Cuts ? finished[0] && !group[DetailAt] && group[hl_pkg::Shifts]
                              : path[KeyBits-1]));
      cover (&path_valid_o);
    end
  end
`endif
endmodule

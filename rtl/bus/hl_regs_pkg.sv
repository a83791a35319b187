// The block's registers: each one's word, and each field's lowest bit.
// Generated from registers.txt, which says what they mean. Do not edit.
package hl_regs_pkg;
  localparam logic [5:0] RegId = 6'd0;
  localparam logic [31:0] IdValue = 32'h484c4f50;
  localparam logic [5:0] RegVersion = 6'd1;
  localparam logic [31:0] VersionValue = 32'h1;
  localparam logic [5:0] RegControl = 6'd2;
  localparam int ControlEnable = 0;
  localparam int ControlFreeze = 1;
  localparam int ControlRange = 2;
  localparam int ControlInterrupt = 3;
  localparam int ControlFreezeOnHot = 4;
  localparam logic [5:0] RegStatus = 6'd3;
  localparam int StatusIdle = 0;
  localparam int StatusHot = 1;
  localparam int StatusWrapped = 2;
  localparam logic [5:0] RegClear = 6'd4;
  localparam int ClearAll = 0;
  localparam int ClearHot = 1;
  localparam logic [5:0] RegThreshold = 6'd5;
  localparam int ThresholdLog2 = 0;
  localparam logic [5:0] RegPcBits = 6'd7;
  localparam logic [5:0] RegRangeFirst = 6'd8;
  localparam logic [5:0] RegRangeFirstHi = 6'd9;
  localparam logic [5:0] RegRangeLast = 6'd10;
  localparam logic [5:0] RegRangeLastHi = 6'd11;
  localparam logic [5:0] RegSelect = 6'd16;
  localparam int SelectWay = 0;
  localparam int SelectSet = 8;
  localparam logic [5:0] RegEntryInfo = 6'd17;
  localparam int EntryInfoScale = 0;
  localparam int EntryInfoFolded = 8;
  localparam logic [5:0] RegEntryHead = 6'd18;
  localparam logic [5:0] RegEntryHeadHi = 6'd19;
  localparam logic [5:0] RegEntrySignature = 6'd20;
  localparam logic [5:0] RegEntrySignatureHi = 6'd21;
  localparam logic [5:0] RegEntryCount = 6'd22;
  localparam logic [5:0] RegEntryCountHi = 6'd23;
  localparam logic [5:0] RegBranches = 6'd24;
  localparam logic [5:0] RegPaths = 6'd26;
  localparam logic [5:0] RegDrops = 6'd28;
  localparam logic [5:0] RegEntries = 6'd32;
  localparam logic [5:0] RegWays = 6'd33;
  localparam logic [5:0] RegPolicy = 6'd34;
  localparam logic [5:0] RegHash = 6'd35;
  localparam logic [5:0] RegWeight = 6'd36;
  localparam logic [5:0] RegClosedOnly = 6'd37;
  localparam logic [5:0] RegAddressBits = 6'd38;
  localparam logic [5:0] RegSignatureBits = 6'd39;
  localparam logic [5:0] RegKeyBits = 6'd40;
  localparam logic [5:0] RegCounterBits = 6'd41;
  localparam logic [5:0] RegStackDepth = 6'd42;
  localparam logic [5:0] RegReturnBits = 6'd43;
  localparam logic [5:0] RegFilterEntries = 6'd44;
  localparam logic [5:0] RegFilterBits = 6'd45;
  localparam logic [5:0] RegAgeing = 6'd46;
  localparam logic [5:0] RegSeed = 6'd47;
  localparam logic [5:0] RegQueueDepth = 6'd48;
  localparam logic [5:0] RegUpdateCycles = 6'd49;
  localparam logic [5:0] RegScope = 6'd50;
  localparam logic [5:0] RegCutPaths = 6'd51;

  localparam logic [63:0] Readable =
      64'b0000000000001111111111111111111100010101111111100000000010101111;
  localparam logic [63:0] Writable =
      64'b0000000000000000000000000000000000000000000000010000111100110100;
endpackage

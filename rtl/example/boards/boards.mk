# Bitstreams for the two boards, and ways to run firmware on them, simulated or real.

BOARDS := icebreaker hx8k
PART_icebreaker := --up5k --package sg48
PART_hx8k := --hx8k --package ct256
SYNTH_icebreaker := -spram
MHZ := 12
SEED = 1
PORT = /dev/ttyUSB1

.PHONY: $(BOARDS) bitstream board-sim board-run
$(BOARDS):
	$(MAKE) BOARD=$@ firmware bitstream

ifeq ($(filter $(BOARDS),$(BOARD)),)
$(if $(BOARD),$(error BOARD must be one of: $(BOARDS)))
bitstream board-sim board-run:
	$(error $@ needs BOARD=icebreaker or BOARD=hx8k)
else
$(if $(filter file,$(origin RAM_KB)),,$(error a board's RAM_KB cannot be changed))

BOARD_RTL = $(RTL) $(addprefix boards/,uart_receiver.sv uart_sender.sv board.sv \
    $(if $(HAS_FLASH),flash_reader.sv) $(BOARD).sv)

# ABC fails if there is a space or a quote in the name of its temporary folder.
$(OUT)/netlist.json: $(BOARD_RTL) $(OUT)/hardware.txt
	$(call need,yosys,yosys)
	echo "Synthesising"
	TMPDIR=/tmp yosys -q -w "Replacing memory" -l $(OUT)/yosys.log -p "read_verilog -sv -DARCH_$(ARCH) $(BOARD_RTL)" \
	    -p "synth_ice40 -abc9 $(SYNTH_$(BOARD)) -top $(BOARD) -json $@"

# nextpnr fails if the design does not fit, or misses the clock.
$(OUT)/routed.asc: $(OUT)/netlist.json boards/$(BOARD).pcf
	$(call need,nextpnr-ice40,nextpnr-ice40)
	echo "Placing and routing"
	nextpnr-ice40 $(PART_$(BOARD)) --json $< --pcf boards/$(BOARD).pcf --freq $(MHZ) \
	    --seed $(SEED) --asc $@ --quiet --log $(OUT)/nextpnr.log || { \
	    $(usage); echo "If the design is too big, hand off a smaller block, such as --preset tiny."; \
	    exit 1; } >&2

usage = sed -nE 's/^Info:\s+ICESTORM_(LC|RAM|SPRAM):\s*([0-9]+)\/ *([0-9]+).*/\1s: \2 of \3/p' \
    $(OUT)/nextpnr.log | sed 's/^LCs/Logic cells/; s/^RAMs/Block RAMs/'

# -s leaves the flash awake once the bitstream is loaded.
$(OUT)/bitstream.bin: $(OUT)/routed.asc
	$(call need,icepack,fpga-icestorm)
	icepack -s $< $@

bitstream: $(OUT)/bitstream.bin
	$(usage)
	sed -n 's/^Info: Max frequency.*: /Fmax: /p' $(OUT)/nextpnr.log | tail -n 1
	echo "Load it with: iceprog $(CURDIR)/$<"

$(OUT)/board_tb: $(BOARD_RTL) sim/flash_model.sv sim/board_tb.sv sim/main.cpp $(OUT)/hardware.txt
	$(call verilate,--top-module board_tb -DBOARD_$(BOARD))

decode = echo; "$(HOTLOOP)" decode $(OUT)/console.log --elf $(OUT)/firmware.elf --top 10 --list 1

board-sim: firmware $(OUT)/board_tb
	$(OUT)/board_tb +firmware=$(OUT)/firmware.bin +flash=$(OUT)/flash.bin \
	    +max_cycles=$(MAX_CYCLES) | $(console)
	$(decode)

# Reads until the dump's last line, or the runtime's report of a failure.
board-run: firmware
	[ -c "$(PORT)" ] || { echo "$(PORT) is no serial port; name the board's with PORT=" >&2; exit 1; }
	$(if $(HAS_FLASH),iceprog -o 1M $(OUT)/flash.bin && sleep 1)
	exec 3<>"$(PORT)"; stty 115200 raw -echo cs8 -cstopb -parenb -crtscts clocal <&3; \
	cat $(OUT)/firmware.bin >&3; \
	sed -uE '/@hl end/q; /The firmware (stopped|aborted)/q1' <&3 | $(console)
	$(decode)
endif

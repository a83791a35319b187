#   make              builds the system and its firmware, simulates it, and scores the block
#   make optimiser    firmware that gets hot paths by interrupt; `make tasks` switches tasks
#   make rebuild      builds the firmware again with the block's profile, and compares the cycles
#   make icebreaker   a bitstream and firmware for that board; likewise `make hx8k`
#   make BOARD=icebreaker board-sim    simulates that board through its UART
#   make BOARD=icebreaker board-run PORT=/dev/ttyUSB1    runs the firmware on one
#   make lint         verilator -Wall
#   make clean
#
# README.md describes the variables, which are given as in `make SOURCES="sort.c main.c"`.

SOURCES  = firmware/demo.c
COMPILER = $(CROSS)gcc
FLAGS    = -O2
CROSS    = riscv64-unknown-elf-
# The UP5K has no room for the multiplier. The RTL sees this as a macro, such as ARCH_rv32i.
ARCH     = $(if $(filter icebreaker,$(BOARD)),rv32i,rv32im)
CORE     = $(addprefix core/,rv32_pkg.sv rv32_decoder.sv rv32_registers.sv rv32_alu.sv \
               rv32_multiplier.sv rv32_aligner.sv rv32_csrs.sv rv32_core.sv socket.sv)
BOARD    =
RAM_KB   = $(if $(HAS_FLASH),8,128)
STACK_KB = $(if $(HAS_FLASH),2,16)
MAX_CYCLES = 50000000
# On this board, code and constants are in flash.
HAS_FLASH = $(filter hx8k,$(BOARD))
# The hotloop that wrote this folder, if it is still there.
HOTLOOP := $(shell path=$$(cat hotloop.path) && [ -x "$$path" ] && echo "$$path" || echo hotloop)

SHELL := bash
.SHELLFLAGS := -e -o pipefail -c
.DELETE_ON_ERROR:
.SILENT:
MAKEFLAGS += --no-builtin-rules --no-print-directory
.PHONY: all firmware simulate score rebuild optimiser tasks lint clean always
all:

# A file that the user names is looked for where make was started, and then here. make splits a path
# at a space, so the way there is a relative one, which seldom has any.
export START := $(value PWD)
TO_START := $(shell realpath --relative-to=. "$(START)")
find = $(or $(if $(word 2,$(TO_START)),,$(wildcard $(TO_START)/$(1))),$(wildcard $(1)), \
    $(error there is no file $(1), or the way to it has a space))
files = $(if $(filter file,$(origin $(1))),$($(1)),$(foreach name,$($(1)),$(call find,$(name))))
need = command -v $(1) >/dev/null || { echo "$(1) is missing; Debian has it in $(2)" >&2; exit 1; }

OUT := build$(if $(BOARD),/$(BOARD))
RTL = $(addprefix ../,$(file < ../files.f)) $(call files,CORE) system/system_ram.sv system/system.sv

include firmware/firmware.mk

# ---- Simulation

# Changes only when the choice of hardware does, so that other firmware needs no new build.
$(OUT)/hardware.txt: always
	mkdir -p $(@D)
	choice="$(ARCH) $(RAM_KB) $(RTL)"; [ "$$(cat $@ 2>/dev/null)" = "$$choice" ] || echo "$$choice" >$@

# $(call verilate,ARGUMENTS). Verilator's makefiles refuse a folder with a space in its name, so it
# builds in a temporary one.
define verilate
	$(call need,verilator,verilator)
	echo "Compiling the simulator"
	work=$$(mktemp -d /tmp/hl_example.XXXXXX); trap 'rm -rf "$$work"' EXIT; \
	cp sim/main.cpp "$$work"; \
	MAKEFLAGS= verilator --cc --exe --build -j 2 --prefix Vtb --Mdir "$$work" -Wno-fatal \
	    -DARCH_$(ARCH) --unroll-count 128 -MAKEFLAGS "OPT_FAST=-O1 OPT_GLOBAL=-O1 VM_PARALLEL_BUILDS=0" \
	    $(1) $(filter %.sv %.v,$^) "$$work/main.cpp" >$@.log; \
	cp "$$work/Vtb" $@
endef

$(OUT)/system_tb: $(RTL) sim/system_tb.sv sim/main.cpp $(OUT)/hardware.txt
	$(call verilate,--top-module system_tb -DHL_LOGGER -GRamBytes=$$(($(RAM_KB) * 1024)))

# The console goes to the screen too, without the block's lines. A record may interrupt the program's.
console = tee $(OUT)/console.log | sed -u '/^@hl /d; :cut; /@hl /{ s/@hl .*//; N; s/\n//; b cut }'

simulate: firmware $(OUT)/system_tb
	$(OUT)/system_tb +firmware=$(OUT)/firmware.bin +max_cycles=$(MAX_CYCLES) \
	    +hl_log=$(OUT)/branches.txt | $(console) || { rm -f $(OUT)/branches.txt; exit 1; }

all: $(if $(BOARD),board-sim,score)

score: simulate
	"$(HOTLOOP)" import $(OUT)/branches.txt --elf $(OUT)/firmware.elf -o $(OUT)/exact.hlt \
	    2>$(OUT)/import.log || { cat $(OUT)/import.log >&2; exit 1; }
	rm $(OUT)/branches.txt
	echo
	"$(HOTLOOP)" decode $(OUT)/console.log --elf $(OUT)/firmware.elf --trace $(OUT)/exact.hlt \
	    --top 10 --list 1
	"$(HOTLOOP)" decode $(OUT)/console.log --trace $(OUT)/exact.hlt --json 2>/dev/null | \
	    LC_ALL=C awk -F '"overlap": *' '/"formed": *0,/ { seen = 1 } NF > 1 && !seen++ { \
	        printf "\nOverlap with the exact profile: %.3f\n", $$2 }'

# The profile comes from the block's dump alone. Both builds have the flags that profiling needs.
IS_CLANG = $(findstring clang,$(COMPILER))
PROFILED = $(FLAGS) $(if $(IS_CLANG),-fdebug-info-for-profiling)
USE_PROFILE = $(if $(IS_CLANG),-fprofile-sample-use,-fauto-profile)=$(OUT)/profile
run_with = $(MAKE) $(if $(BOARD),board-sim,simulate) PWD="$(PWD)" FLAGS="$(1)"

rebuild:
	$(call run_with,$(PROFILED))
	cp $(OUT)/firmware.elf $(OUT)/plain.elf
	cp $(OUT)/console.log $(OUT)/plain.log
	"$(HOTLOOP)" export $(OUT)/plain.log --elf $(OUT)/plain.elf \
	    --format $(if $(IS_CLANG),llvm,gcc) -o $(OUT)/profile
	$(call run_with,$(PROFILED) $(USE_PROFILE))
	rm -f $(OUT)/branches.txt
	LC_ALL=C awk '/^main returned .* cycles/ { cycles[FILENAME] = $$5 } END { \
	    before = cycles[ARGV[1]]; after = cycles[ARGV[2]]; \
	    printf "\nCycles: %s without the profile, %s with it (%+.1f%%)\n", \
	        before, after, 100 * (after - before) / before }' $(OUT)/plain.log $(OUT)/console.log

optimiser tasks:
	$(MAKE) $(if $(BOARD),board-sim,simulate) SOURCES=firmware/$@.c

include boards/boards.mk

lint:
	for board in $(BOARDS); do \
	    verilator --lint-only -Wall -DHL_LOGGER --top-module $$board $(RTL) boards/*.sv; \
	done

clean:
	rm -rf build

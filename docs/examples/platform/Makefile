# make HOTLOOP=DIR, where DIR holds hotloop's include/ and lib/. It writes only to this folder.
# KEYS and PARAMETERS configure the model and the RTL, and must say the same.
HOTLOOP ?= $(error say where hotloop is, as in: make HOTLOOP=$$HOME/hotloop/build)
KEYS = entries=64,counter_bits=8
PARAMETERS = -GEntries=64 -GCounterBits=8

SHIPPED = $(HOTLOOP)/lib/hotloop
VERILATOR_INCLUDE = $(shell verilator --getenv VERILATOR_ROOT)/include
CXXFLAGS ?= -O2
# A Verilator that was built without SystemC insists on these, though only for its own makefiles.
export SYSTEMC_INCLUDE ?= /usr/include
export SYSTEMC_LIBDIR ?= /usr/lib

.PHONY: run clean
.DELETE_ON_ERROR:

run: platform
	./platform model '$(KEYS)' > model.txt
	./platform rtl > rtl.txt
	cmp model.txt rtl.txt

# Verilator's files are compiled with ours as one unit, so that SystemC's headers are read once.
platform: platform.cpp firmware.o driver.o verilated/all.h
	$(CXX) -std=c++17 $(CXXFLAGS) -I"$(HOTLOOP)/include" -I"$(SHIPPED)/rtl/driver" -Iverilated \
	    -isystem "$(VERILATOR_INCLUDE)" -isystem "$(VERILATOR_INCLUDE)/vltstd" \
	    -include verilated/all.h platform.cpp firmware.o driver.o -o $@ \
	    $(LDFLAGS) -L"$(HOTLOOP)/lib" -lhotloop-device -lsystemc -pthread

# Adapter 2 is AdapterNone: the block takes branches as they are.
verilated/all.h: Makefile
	rm -rf verilated
	verilator --sc --Mdir verilated --top-module hl_block -GAdapter=2 $(PARAMETERS) -Wno-fatal \
	    "$(SHIPPED)/systemc/sc_rtl.vlt" -F "$(SHIPPED)/rtl/sources.f" -F "$(SHIPPED)/rtl/block.f"
	cd verilated && printf '#include "%s"\n' V*.cpp verilated.cpp verilated_threads.cpp > all.h

firmware.o: firmware.c firmware.h
	$(CC) $(CFLAGS) -I"$(SHIPPED)/rtl/driver" -c firmware.c

driver.o:
	$(CC) $(CFLAGS) -c "$(SHIPPED)/rtl/driver/hl_block.c" -o $@

clean:
	rm -rf platform *.o verilated model.txt rtl.txt

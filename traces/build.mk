LIBRARY_SOURCES += $(wildcard $(addprefix traces/,format/*.c isa/*.c events/*.c import/*.c symbols/*.c recorder/*.c))

# What the compiler builds for. Only on x86_64 and aarch64 are there a Valgrind tool and preloaded
# libraries; `doctor` says so on any other.
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))

# The Valgrind tool: one static executable, without a C library, for each platform whose core the
# installed Valgrind ships. Valgrind's launcher picks among them by the program's ELF class.
valgrind = $(shell pkg-config --variable=$(1) valgrind 2>/dev/null)
VALGRIND_CORE := $(call valgrind,libdir)/valgrind
VALGRIND_INCLUDE := $(call valgrind,includedir)
VALGRIND_ADDRESS := $(call valgrind,valt_load_address)
TOOL_ARCHES.x86_64 = amd64 $(if $(wildcard $(VALGRIND_CORE)/libcoregrind-x86-linux.a),$(if \
    $(filter /%/32/libgcc.a,$(shell $(CC) -m32 -print-libgcc-file-name 2>/dev/null)),x86))
TOOL_ARCHES.aarch64 = arm64
TOOL_ARCHES := $(TOOL_ARCHES.$(MACHINE))
TOOL_SOURCES := $(filter-out %/x86.c %/aarch64.c,$(wildcard traces/recorder/tool/*.c))
TOOL_WRAPS := di_notify_mmap do_syscall env_setenv kill_self

# What each platform adds to those.
TOOL_SOURCES.amd64 := traces/recorder/tool/x86.c
TOOL_SOURCES.x86 := traces/recorder/tool/x86.c
TOOL_SOURCES.arm64 := traces/recorder/tool/aarch64.c traces/isa/aarch64.c
TOOL_WRAPS.arm64 := machine_get_VexArchInfo
TOOL_FLAGS.x86 := -m32

# $(call tool_flags,ARCH). Valgrind's headers need GNU C, and its callbacks have fixed parameters.
tool_flags = -std=gnu11 $(TOOL_FLAGS.$(1)) -I. -isystem $(VALGRIND_INCLUDE) \
    -idirafter $(dir $(VALGRIND_INCLUDE)) -DVGO_linux=1 -DVGA_$(1)=1 -DVGP_$(1)_linux=1 \
    -DVGPV_$(1)_linux_vanilla=1 -DHL_VERSION='"$(VERSION)"' -ffreestanding -fno-pie \
    -fno-stack-protector -fno-strict-aliasing $(filter-out -Wpedantic,$(WARNINGS)) \
    -Wno-unused-parameter

$(HOME_DIR)/recorder/hotloop-%-linux: $(wildcard traces/recorder/tool/*.[ch] traces/isa/*) \
        traces/recorder/protocol.h traces/recorder/marks.h traces/recorder/requests.h \
        traces/events/event.h traces/format/branch.h traces/build.mk
	@mkdir -p $(@D)
	$(CC) $(call tool_flags,$*) -O2 $(TOOL_SOURCES) $(TOOL_SOURCES.$*) -o $@ \
	    -s -static -no-pie -nostdlib -u _start \
	    -Wl,-Ttext-segment=$(VALGRIND_ADDRESS),--build-id=none,-z,noexecstack \
	    $(patsubst %,-Xlinker --wrap=vgPlain_%,$(TOOL_WRAPS) $(TOOL_WRAPS.$*)) \
	    -Xlinker --wrap=sanityCheckIRSB -L$(VALGRIND_CORE) \
	    -lcoregrind-$*-linux -lvex-$*-linux -lgcc -lgcc-sup-$*-linux

$(BUILD)/include/hotloop/marks.h: traces/recorder/marks.h
	install -D -m 644 $< $@

all: $(TOOL_ARCHES:%=$(HOME_DIR)/recorder/hotloop-%-linux) $(BUILD)/include/hotloop/marks.h

include traces/recorder/qemu/build.mk traces/interpose/build.mk

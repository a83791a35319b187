LIBRARY_SOURCES += $(wildcard $(addprefix traces/,format/*.c isa/*.c events/*.c import/*.c symbols/*.c recorder/*.c))

# The Valgrind tool: one static executable, without a C library, for each platform whose core the
# installed Valgrind ships. Valgrind's launcher picks among them by the program's ELF class.
valgrind = $(shell pkg-config --variable=$(1) valgrind 2>/dev/null)
VALGRIND_CORE := $(call valgrind,libdir)/valgrind
VALGRIND_INCLUDE := $(call valgrind,includedir)
VALGRIND_ADDRESS := $(call valgrind,valt_load_address)
TOOL_ARCHES := amd64 $(if $(wildcard $(VALGRIND_CORE)/libcoregrind-x86-linux.a),$(if \
    $(filter /%/32/libgcc.a,$(shell $(CC) -m32 -print-libgcc-file-name 2>/dev/null)),x86))
TOOL_SOURCES := $(wildcard traces/recorder/tool/*.c)
TOOL_WRAPS := di_notify_mmap do_syscall env_setenv kill_self

# $(call tool_flags,ARCH). Valgrind's headers need GNU C, and its callbacks have fixed parameters.
tool_flags = -std=gnu11 $(if $(filter x86,$(1)),-m32,-m64) -I. -isystem $(VALGRIND_INCLUDE) \
    -idirafter $(dir $(VALGRIND_INCLUDE)) -DVGO_linux=1 -DVGA_$(1)=1 -DVGP_$(1)_linux=1 \
    -DVGPV_$(1)_linux_vanilla=1 -DHL_VERSION='"$(VERSION)"' -ffreestanding -fno-pie \
    -fno-stack-protector -fno-strict-aliasing $(filter-out -Wpedantic,$(WARNINGS)) \
    -Wno-unused-parameter

$(HOME_DIR)/recorder/hotloop-%-linux: $(TOOL_SOURCES) $(wildcard traces/recorder/tool/*.h) \
        traces/recorder/protocol.h traces/recorder/marks.h traces/recorder/requests.h \
        traces/events/event.h traces/format/branch.h traces/build.mk
	@mkdir -p $(@D)
	$(CC) $(call tool_flags,$*) -O2 $(TOOL_SOURCES) -o $@ -s -static -no-pie -nostdlib -u _start \
	    -Wl,-Ttext-segment=$(VALGRIND_ADDRESS),--build-id=none,-z,noexecstack \
	    $(TOOL_WRAPS:%=-Wl,--wrap=vgPlain_%) -L$(VALGRIND_CORE) \
	    -lcoregrind-$*-linux -lvex-$*-linux -lgcc -lgcc-sup-$*-linux

$(BUILD)/include/hotloop/marks.h: traces/recorder/marks.h
	install -D -m 644 $< $@

all: $(TOOL_ARCHES:%=$(HOME_DIR)/recorder/hotloop-%-linux) $(BUILD)/include/hotloop/marks.h

include traces/interpose/build.mk

LIBRARIES += expat
HL_LIBS += -lZydis

# What `races` preloads. Its frames must show in stacks, so it makes no tail calls.
RACE_PRELOAD := $(wildcard sim/threads/races/preload/*.c)
$(HOME_DIR)/races/hotloop-annotations.so: $(RACE_PRELOAD) \
    $(wildcard sim/threads/races/preload/*.h) sim/threads/races/build.mk
	@mkdir -p $(@D)
	$(CC) $(HL_CFLAGS) -O1 -g -fPIC -shared -ftls-model=initial-exec -fno-omit-frame-pointer \
	    -fexceptions -Wl,-z,now "-ffile-prefix-map=$$PWD=." $(RACE_PRELOAD) -ldl -o $@

ifneq ($(VALGRIND_INCLUDE),)
all: $(HOME_DIR)/races/hotloop-annotations.so
endif

all: $(HOME_DIR)/races/runtimes.supp
$(HOME_DIR)/races/runtimes.supp: sim/threads/races/runtimes.supp
	install -D -m 644 $< $@

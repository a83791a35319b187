LIBRARIES += expat

# What `races` preloads. Its frames must show in stacks, so it makes no tail calls.
$(HOME_DIR)/races/hotloop-openmp.so: sim/threads/races/openmp/annotations.c sim/threads/races/build.mk
	@mkdir -p $(@D)
	$(CC) $(HL_CFLAGS) -O1 -g -fPIC -shared -ftls-model=initial-exec -fno-omit-frame-pointer \
	    "-ffile-prefix-map=$$PWD=." $< -o $@

ifneq ($(VALGRIND_INCLUDE),)
all: $(HOME_DIR)/races/hotloop-openmp.so
endif

all: $(HOME_DIR)/races/libc.supp
$(HOME_DIR)/races/libc.supp: sim/threads/races/libc.supp
	install -D -m 644 $< $@

LIBRARY_SOURCES += $(wildcard traces/interpose/*.c)

# The library that `threads` preloads. It needs only the C library. Its wrappers find their callers
# from their own frames, which a tail call would give up. On AArch64 they follow their own frame
# pointers to get there.
INTERPOSE_FLAGS := -std=gnu11 -pthread -I. -D_GNU_SOURCE -U_FORTIFY_SOURCE -fPIC \
    -fvisibility=hidden -ftls-model=initial-exec -fno-optimize-sibling-calls \
    $(if $(filter aarch64,$(MACHINE)),-fno-omit-frame-pointer) $(filter-out -Wpedantic,$(WARNINGS))
INTERPOSE_LINK := -shared -s -pthread -Wl,-z,now,-z,defs,-z,nodelete,-Bsymbolic-functions
INTERPOSE_WRAPPERS := $(patsubst %,$(BUILD)/interpose/%.o,cfi exports heap locks observe openmp \
    openmp_copies openmp_locks openmp_ordered openmp_tasks plugins processes real threads unwind waits)
INTERPOSE_NATIVE := $(BUILD)/interpose/rings.o $(BUILD)/interpose/forks.o

$(BUILD)/interpose/%.o: traces/interpose/library/%.c traces/interpose/build.mk
	@mkdir -p $(@D)
	$(CC) $(INTERPOSE_FLAGS) -O2 -MMD -MP -c $< -o $@

$(HOME_DIR)/interpose/threads.so: $(INTERPOSE_WRAPPERS) $(INTERPOSE_NATIVE)
	@mkdir -p $(@D)
	$(CC) $(INTERPOSE_LINK) $^ -o $@

# With Open MPI's headers, a second library adds its wrappers. It is not linked with MPI.
MPI_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags ompi-c 2>/dev/null || \
    mpicc --showme:compile 2>/dev/null))
INTERPOSE_MPI := $(patsubst traces/interpose/library/%.c,$(BUILD)/interpose/%.o, \
    $(wildcard traces/interpose/library/mpi_*.c))
$(INTERPOSE_MPI): INTERPOSE_FLAGS += $(MPI_FLAGS) -I$(BUILD)/interpose

$(BUILD)/interpose/mpi_list.inc: traces/interpose/library/mpi_list.awk
	@mkdir -p $(@D)
	echo '#include <mpi.h>' | $(CC) $(MPI_FLAGS) -E -P -MD -MP -MF $@.d -MT $@ - | awk -f $< >$@

$(BUILD)/interpose/mpi_others.o $(BUILD)/lint/traces/interpose/library/mpi_others.c.ok: \
    $(BUILD)/interpose/mpi_list.inc

$(HOME_DIR)/interpose/threads-mpi.so: $(INTERPOSE_WRAPPERS) $(INTERPOSE_MPI) $(INTERPOSE_NATIVE)
	@mkdir -p $(@D)
	$(CC) $(INTERPOSE_LINK) $^ -o $@

# The same for `record --sync`, whose events go to the Valgrind tool. It asks to be loaded out of the
# way, so that other libraries keep their addresses, and so their paths their ids.
$(HOME_DIR)/interpose/sync.so: $(INTERPOSE_WRAPPERS) $(BUILD)/interpose/requests.o \
        $(if $(MPI_FLAGS),$(INTERPOSE_MPI))
	@mkdir -p $(@D)
	$(CC) $(INTERPOSE_LINK) -Wl,-Ttext-segment=0x50000000 $^ -o $@

$(BUILD)/lint/traces/interpose/library/%: LINT_FLAGS = $(INTERPOSE_FLAGS) $(MPI_FLAGS) \
    -I$(BUILD)/interpose

ifneq ($(filter x86_64 aarch64,$(MACHINE)),)
all: $(HOME_DIR)/interpose/threads.so $(HOME_DIR)/interpose/sync.so
all: $(if $(MPI_FLAGS),$(HOME_DIR)/interpose/threads-mpi.so)
endif

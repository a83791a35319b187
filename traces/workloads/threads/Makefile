# Builds the examples into the current folder: NAME has a fault, and NAME-mended does not.
#
#   make -f traces/workloads/threads/Makefile counter counter-mended

VPATH := $(dir $(lastword $(MAKEFILE_LIST)))
EXAMPLES := counter lock_order matrix_openmp matrix_pthreads readers_writers ring
CFLAGS := -O1 -g -pthread

.PHONY: all
all: $(EXAMPLES) $(EXAMPLES:%=%-mended)

matrix_openmp matrix_openmp-mended: CFLAGS += -fopenmp
ring ring-mended: CC := mpicc

%-mended: %.c
	$(CC) $(CFLAGS) $(CPPFLAGS) -DMENDED $< -o $@

%: %.c
	$(CC) $(CFLAGS) $(CPPFLAGS) $< -o $@

# An outer loop of 10 passes. Each calls `leaf`, skips a nop on even passes, and runs an inner
# loop of 5 passes. tests/traces/recorder/counts.bats works out the counts.
        .globl  start
start:  mov     $10, %ebx
outer:  call    leaf
        test    $1, %ebx
        jz      even
        nop
even:   mov     $5, %ecx
inner:  dec     %ecx
        jnz     inner
        dec     %ebx
        jnz     outer
        mov     $60, %eax
        mov     $7, %edi
        syscall

leaf:   mov     $4, %edx
again:  dec     %edx
        jnz     again
        ret

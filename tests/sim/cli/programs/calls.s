# Recursion, tail calls and a signal. The comments count instructions.
        .globl  start
start:  mov     $3, %edi        # 15 in all
        call    down
        call    front
        mov     $4, %edi
        call    ping
        mov     $13, %eax       # rt_sigaction(SIGILL, &action, NULL, 8)
        mov     $4, %edi
        mov     $action, %esi
        xor     %edx, %edx
        mov     $8, %r10d
        syscall
        call    faulty
        mov     $60, %eax
        xor     %edi, %edi
        syscall

down:   dec     %edi            # 3 calls: 5 each, but 3 in the last
        jz      1f
        call    down
        call    leaf
1:      ret

leaf:   nop                     # 2
        ret

front:  nop                     # 2
        jmp     back

back:   call    leaf            # 2
        ret

ping:   dec     %edi            # 4 calls: 3 each
        jz      1f
        jmp     pong
1:      ret

pong:   nop                     # 3 calls: 2 each
        jmp     ping

faulty: nop                     # 2, as ud2 never retires
        ud2
        ret

handler:
        addq    $2, 168(%rdx)   # 3, and 2 to return; this steps the saved rip over ud2
        call    leaf
        ret

restorer:
        mov     $15, %eax
        syscall

        .data
action: .quad   handler, 0x04000004, restorer, 0

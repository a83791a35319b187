"""Prints the branches in QEMU's single-stepped log of one thread, as `hotloop dump` would.

It shares nothing with the recorder. Kinds come from the text of QEMU's disassembler, and targets from
the address that ran next. An interrupt struck wherever its handler later returns to.

Usage: judge.py MACHINE LOG, where the log has -d exec,nochain,in_asm and strace or int.
"""
import re
import sys
from dataclasses import dataclass

CONDITION = "(?:eq|ne|hs|lo|cs|cc|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)"

# The first pattern that matches holds. A group that matches is a condition.
RULES = {
    "aarch64": [
        (r"(b\.\w+|cbn?z|tbn?z) ", "jump"), ("b ", "jump"), ("bl ", "call"), ("br ", "ijump"),
        ("blr ", "icall"), ("ret", "ret"), ("eret", "trap-ret"),
    ],
    "arm": [
        (pattern.replace("?C", f"({CONDITION})?(?:\\.w)? "), kind) for pattern, kind in [
            ("(cbn?z) ", "jump"), ("b?C", "jump"), ("blx??C#", "call"), ("blx?C", "icall"),
            ("bx?Clr", "ret"), ("bx?C", "ijump"), ("tb[bh]?C", "ijump"),
            ("(?:subs|movs)?Cpc, lr", "trap-ret"), (r"(?:ldm\w*?|pop)?C.*pc} ?\^", "trap-ret"),
            ("pop?C.*pc}", "ret"), (r"ldm(?:db|ib|da)??C(?:sp|.*sp, ).*pc}", "ret"),
            (r"ldm(?:db|ib|da)??C.*pc}", "ijump"), (r"ldr?Cpc, \[sp", "ret"),
            ("mov?Cpc, lr$", "ret"), ("(?:ldr|mov|add|sub)?Cpc,", "ijump"),
        ]
    ],
    "riscv": [
        ("(b(?:eq|ne|lt|ge|gt|le)[uz]?) ", "jump"), ("jal (?:ra|t0),", "call"), ("j(?:al)? ", "jump"),
        ("ret|jr t0|jalr zero,(?:ra|t0),", "ret"), ("jalr (?:ra|t0),", "icall"),
        ("j(?:al)?r ", "ijump"), ("[ms]ret", "trap-ret"),
    ],
}


@dataclass
class Step:
    pc: int
    size: int
    text: str
    kind: str  # None if it is no branch
    conditional: bool


@dataclass
class Trap:
    pc: int = None  # None until its return is found
    returned_by: int = None  # the index of that step


def decode(rules, pc, size, text):
    for pattern, kind in rules:
        if match := re.match(pattern, text):
            return Step(pc, size, text, kind, any(match.groups()))
    return Step(pc, size, text, None, False)


def is_fault(line, last):
    if line.startswith("--- SIG"):
        return not re.match("svc|ecall", last.text)
    return bool(re.search(r"async:0|Taking exception (1|3|4|7) ", line))


def read_log(rules, lines):
    """Returns the steps that retired and the traps, in order."""
    code, items, last = {}, [], None
    for line in lines:
        if match := re.match(r"0x(\w+):  ((?:[0-9a-f]{4,8} )+) +(.*)", line):
            pc, size = int(match[1], 16), len(match[2].replace(" ", "")) // 2
            code[pc] = decode(rules, pc, size, " ".join(match[3].split()))
        elif line.startswith("Trace"):
            last = Step(**vars(code[int(line.split("/")[1], 16)]))
            items.append(last)
        elif line.startswith(("Stopped execution", "cpu_io_recompile")):
            items.pop()
        elif re.search(r"\d (rt_)?sigreturn\(|^Taking exception 8 ", line):
            last.kind = "trap-ret"
        elif re.search(r"^--- SIG|do_interrupt|^Taking exception [1-7] |\.\.\.tailchaining", line):
            items.append(Trap(items.pop().pc if is_fault(line, last) else None))
    return items


def mark_it_blocks(items):
    """The disassembler sees one instruction at a time, and so not the conditions that `it` gives."""
    left, interrupted = 0, []
    for item in items:
        if isinstance(item, Trap):
            interrupted.append(left)
            left = 0
            continue
        item.conditional |= left > 0
        opens = re.match("i(t[te]*) ", item.text)
        left = len(opens[1]) if opens else max(left - 1, 0)
        if item.kind == "trap-ret" and interrupted:
            left = interrupted.pop()


def place_interrupts(items):
    opened = []
    for index, item in enumerate(items):
        if isinstance(item, Trap):
            opened.append(item)
        elif item.kind == "trap-ret" and opened:
            opened.pop().returned_by = index
    for item in reversed(items):
        if isinstance(item, Trap) and item.pc is None:
            item.pc = items[item.returned_by + 1].pc


def kind_of(step, next_pc):
    falls_through = next_pc == step.pc + step.size
    if step.conditional and falls_through:
        return "not-taken"
    if step.kind == "jump" and step.conditional:
        return "taken"
    return "jump" if step.kind == "call" and falls_through else step.kind


def main(machine, path):
    with open(path, encoding="utf-8", errors="replace") as log:
        items = read_log(RULES[re.sub("thumb", "arm", re.sub(r"(?<=riscv)\d+", "", machine))], log)
    mark_it_blocks(items)
    place_interrupts(items)
    insns = 0
    for item, following in zip(items, items[1:]):
        insns += isinstance(item, Step)
        kind = "trap" if isinstance(item, Trap) else item.kind and kind_of(item, following.pc)
        if kind:
            print(f"1 {item.pc:#x} {kind} {following.pc:#x} {insns}")
            insns = 0
        elif following.pc != item.pc + item.size:
            sys.exit(f"{item.pc:#x} {item.text} led to {following.pc:#x}")


main(*sys.argv[1:])

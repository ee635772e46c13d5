"""Lists the calls that Clang resolves in C or C++, for ../compare-calls.ts. Needs `pip install libclang`.

Usage: python calls.py REPOSITORY FILE... -- COMPILER_FLAG... > calls.tsv
Constructors, operators and the calls that a macro's body makes are left out, so compare with --functions.
"""

import os
import sys
from ctypes import POINTER, Structure, c_uint

from clang.cindex import CursorKind, Index, SourceRange, TranslationUnit, conf

split = sys.argv.index("--")
os.chdir(sys.argv[1])
sources, flags = sys.argv[2:split], sys.argv[split + 1 :]
FUNCTIONS = {CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.FUNCTION_TEMPLATE}
bodies, calls, texts, seen = {}, [], {}, set()


def place(cursor):
    file = cursor.location.file
    path = file and os.path.relpath(file.name)
    return None if not path or path.startswith("..") else (path, cursor.location.line)


def spells(path, line, name):
    if path not in texts:
        with open(path, errors="replace") as file:
            texts[path] = file.read().split("\n")
    return name in texts[path][line - 1]


def note(call):
    callee = call.referenced
    named = next((child for child in call.get_children() if child.spelling == call.spelling), call)
    site = place(named)
    if not site:
        return
    # A template's call is settled only for each use of the template.
    if callee is None:
        calls.append((site, "?", None, None))
    elif callee.kind in FUNCTIONS and not callee.spelling.startswith("operator") and spells(*site, callee.spelling):
        body = callee.get_definition() or (callee if callee.is_pure_virtual_method() else None)
        calls.append((site, callee.spelling, body and place(body), callee.get_usr()))


class Ranges(Structure):
    _fields_ = [("count", c_uint), ("ranges", POINTER(SourceRange))]


def skipped_lines(unit, source):
    """Those that an #if leaves out on this platform."""
    conf.lib.clang_getSkippedRanges.restype = POINTER(Ranges)
    found = conf.lib.clang_getSkippedRanges(unit.obj, unit.get_file(source).obj).contents
    return [line for part in found.ranges[: found.count] for line in range(part.start.line, part.end.line)]


for source in sources:
    unit = Index.create().parse(source, flags, options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
    errors = [problem for problem in unit.diagnostics if problem.severity >= 3]
    if errors:
        print(f"{source} is left out: {errors[0].spelling}", file=sys.stderr)
        continue
    calls += [((source, line), "?", None, None) for line in skipped_lines(unit, source)]
    for top in unit.cursor.get_children():
        start = not top.kind.is_preprocessing() and place(top)
        if not start or (start, top.spelling) in seen:
            continue
        seen.add((start, top.spelling))
        for cursor in top.walk_preorder():
            if cursor.kind in FUNCTIONS and cursor.is_definition():
                bodies[cursor.get_usr()] = place(cursor)
            elif cursor.kind == CursorKind.CALL_EXPR:
                note(cursor)

for (path, line), name, body, key in calls:
    target = body or bodies.get(key)
    print(f"{path}:{line}\t{name}" + (f"\t{target[0]}:{target[1]}" if target else ""))

"""Prints, as JSON, where the given files call something and where they define functions and classes."""

import ast
import json
import re
import sys

calls, definitions = [], {}
for path in sys.argv[1:]:
    with open(path, encoding="utf-8", errors="replace") as file:
        text = file.read()
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError):
        continue
    lines = text.split("\n")
    for node in ast.walk(tree):
        callees = [node.func] if isinstance(node, ast.Call) else []
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
            if not any(name.endswith(("property", "setter", "overload")) for name in decorators):
                keyword = re.search(r"\b(def|class)\s+", lines[node.lineno - 1])
                definitions[f"{path}:{node.lineno}:{keyword.end()}"] = node.name
            callees = [decorator for decorator in node.decorator_list if not isinstance(decorator, ast.Call)]
        for callee in callees:
            before = lines[callee.end_lineno - 1].encode()[: callee.end_col_offset].decode()
            column = len(before.encode("utf-16-le")) // 2 - 1
            calls.append([path, callee.end_lineno, column, isinstance(callee, (ast.Name, ast.Attribute))])
json.dump({"calls": calls, "definitions": definitions}, sys.stdout)

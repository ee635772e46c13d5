"""Prints pairs of true and false claims about a Python repository, as JSON.

Truth comes from Python's own parser, never from loregate's graph. Usage: wiki-claims.py FOLDER PAIRS SEED
"""

import ast
import json
import random
import re
import sys
from pathlib import Path

root, pairs, seed = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
rng = random.Random(seed)
PHRASES = {
    "symbol": [
        "The work is done by `{a}`.",
        "`{a}()` is part of this package.",
        "Start reading at `{a}`, which holds the logic.",
    ],
    "call": [
        "`{a}` calls `{b}`.",
        "`{b}` is called by `{a}`.",
        "Internally, the function `{a}()` invokes `{b}()` to do its work.",
        "`{a}` delegates to `{b}`.",
        "`{a}` does part of its work by calling `{b}`.",
        "`{a}` prepares its input and then calls `{b}`.",
    ],
    "dependency": [
        "`{a}` depends on `{b}`.",
        "`{a}` imports from `{b}`.",
        "`{b}` is imported by `{a}`.",
        "`{b}` is a dependency of `{a}`.",
        "The module `{a}` is built on top of `{b}`.",
    ],
    "default": [
        "The `{name}` parameter of `{a}` defaults to `{b}`.",
        "In `{a}`, the default value of `{name}` is `{b}`.",
        "`{a}` takes `{name}`, which is `{b}` by default.",
        "Unless it is given, `{a}` sets `{name}` to `{b}`.",
    ],
    "behaviour": ["`{a}` can raise `{b}`.", "`{a}` reports a failure by raising `{b}`."],
}


def words_in(text):
    return set(re.findall(r"\w+", text))


def name_of(node):
    node = node.func if isinstance(node, ast.Call) else node
    return getattr(node, "id", None) or getattr(node, "attr", None)


texts = {
    file.relative_to(root).as_posix(): file.read_text("utf8")
    for file in sorted(root.rglob("*.py"))
    if not {"tests", "test", "examples", "docs"} & set(file.relative_to(root).parts)
}
trees = {path: ast.parse(text) for path, text in texts.items()}
all_words = words_in(" ".join(file.read_text("utf8", "replace") for file in root.rglob("*.py")))

functions = []
for path, tree in trees.items():
    for owner in [tree, *(node for node in tree.body if isinstance(node, ast.ClassDef))]:
        for node in owner.body:
            if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                name = node.name if owner is tree else f"{owner.name}.{node.name}"
                functions.append({"name": name, "path": path, "node": node})
names = [function["name"] for function in functions]
functions = [f for f in functions if names.count(f["name"]) == 1 and "__" not in f["name"]]
plain = {f["name"]: f for f in functions if "." not in f["name"]}
for function in functions:
    node = function["node"]
    function["at"] = f"{function['path']}:{node.lineno}-{node.end_lineno}"
    function["calls"] = {name_of(call) for call in ast.walk(node) if isinstance(call, ast.Call)}
    function["raises"] = {
        name_of(r.exc) for r in ast.walk(node) if isinstance(r, ast.Raise) and isinstance(r.exc, ast.Call)
    } - {None}


def symbols():
    parts = sorted({part for name in plain for part in name.split("_") if len(part) > 2})
    for function in functions:
        owner, _, name = function["name"].rpartition(".")
        invented = f"{name}_{rng.choice(parts)}"
        # A real function as a member of the wrong class is an invented name too.
        misplaced = rng.choice([other for other in plain if "_" in other.strip("_")])
        is_method = any(other.endswith(f".{misplaced}") for other in names)
        if owner and not is_method and misplaced not in texts[function["path"]] and rng.random() < 0.5:
            yield function["at"], {"a": function["name"]}, {"a": f"{owner}.{misplaced}"}
        elif invented not in all_words:
            yield function["at"], {"a": function["name"]}, {"a": f"{owner}.{invented}".lstrip(".")}


def calls():
    for function in functions:
        made = sorted(function["calls"] & plain.keys() - {function["name"]})
        others = [name for name in plain if name not in function["calls"] and name != function["name"]]
        near = [name for name in others if plain[name]["path"] == function["path"]]
        if made:
            a = function["name"]
            yield function["at"], {"a": a, "b": rng.choice(made)}, {"a": a, "b": rng.choice(near or others)}


def dependencies():
    imports = {}
    for path, tree in trees.items():
        for node in ast.walk(tree):
            if not isinstance(node, (ast.Import, ast.ImportFrom)):
                continue
            module = (getattr(node, "module", None) or "").replace(".", "/")
            base = Path(path).parents[node.level - 1] / module if getattr(node, "level", 0) else Path(module)
            for stem in [base, *(base / alias.name.replace(".", "/") for alias in node.names)]:
                for target in trees:
                    if f"/{target}".endswith(f"/{stem.as_posix()}.py") and (len(stem.parts) > 1):
                        imports.setdefault((path, target), f"{path}:{node.lineno}-{node.end_lineno}")
    for (a, b), at in imports.items():
        # Through a package's re-exports, b may use a without importing it.
        defined = {getattr(node, "name", None) for node in trees[a].body}
        if a != b and (b, a) not in imports and "__init__" not in a and not defined & words_in(texts[b]):
            yield at, {"a": a, "b": b}, {"a": b, "b": a}


def defaults():
    for function in functions:
        args = function["node"].args
        for arg, default in [*zip(reversed(args.args), reversed(args.defaults)), *zip(args.kwonlyargs, args.kw_defaults)]:
            value = getattr(default, "value", None) if isinstance(default, ast.Constant) else None
            if isinstance(value, int) or (isinstance(value, str) and re.fullmatch(r"[\w-]+", value)):
                wrong = (not value) if isinstance(value, bool) else value + 7 if isinstance(value, int) else f"{value}x"
                shown = [json.dumps(item) if isinstance(item, str) else str(item) for item in (value, wrong)]
                yield function["at"], *({"a": function["name"], "name": arg.arg, "b": b} for b in shown)


def behaviours():
    errors = sorted({name for function in functions for name in function["raises"] if name[0].isupper()})
    for function in functions:
        raised = sorted(function["raises"] & set(errors))
        if raised:
            a, wrong = function["name"], rng.choice([name for name in errors if name not in raised])
            yield function["at"], {"a": a, "b": rng.choice(raised)}, {"a": a, "b": wrong}


claims = []
for kind, find in zip(PHRASES, [symbols, calls, dependencies, defaults, behaviours]):
    found = list(find())
    for index, (at, true, false) in enumerate(rng.sample(found, min(pairs, len(found)))):
        phrase = PHRASES[kind][index % len(PHRASES[kind])]
        claims.append({"kind": kind, "at": at, "true": phrase.format(**true), "false": phrase.format(**false)})
print(json.dumps(claims))

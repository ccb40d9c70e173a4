"""Joins an adapter's source and a few requests into one script that needs only the engine.

    make_script.py SOURCE [ARGUMENT...] < REQUESTS

It prints the script's name, the command that runs it, and its text. The files in drivers/ stand in
for the protocol: they make the calls and print the records.
"""

import ast
import json
import re
import shlex
import sys
from pathlib import Path
from typing import Any, NamedTuple

DRIVERS = Path(__file__).resolve().parent / "drivers"
# A Java string constant holds under 64 KiB.
JAVA_STRING = 16_000
# These calls only refuse a file, and the exported one was not refused.
LIMIT_CHECK = re.compile(r"check_limits|refuse_\w+")


class Script(NamedTuple):
    name: str
    command: str
    text: str


def replace_once(pattern: str, replacement: str, text: str) -> str:
    changed, count = re.subn(pattern, lambda _: replacement, text)
    if count != 1:
        sys.exit(f"the source has {count} places that match {pattern}, and not one")
    return changed


class OneModule(ast.NodeTransformer):
    """Rewrites the adapter's modules as parts of one, which serves only the chosen reader."""

    def __init__(self, modules: set[str], arguments: list[str]) -> None:
        self.modules = modules
        self.arguments = arguments

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self.modules:
            return ast.Name(node.attr, node.ctx)
        return self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST | None:
        self.generic_visit(node)
        if not node.body and not node.orelse:
            return None
        node.body = node.body or [ast.Pass()]
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        call = node.value
        if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
            return self.generic_visit(node)
        if LIMIT_CHECK.fullmatch(call.func.id):
            return None
        for reader in call.keywords if call.func.id == "serve" else ():
            if self.arguments[:1] in ([], [reader.arg]) and isinstance(reader.value, ast.Tuple):
                return ast.Expr(ast.Call(ast.Name("serve_requests"), reader.value.elts[:1], []))
        return self.generic_visit(node)


def imported(node: ast.stmt) -> str | None:
    if isinstance(node, ast.Import):
        return node.names[0].name
    return node.module if isinstance(node, ast.ImportFrom) else None


def defined(node: ast.stmt) -> set[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return {node.name}
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return {(alias.asname or alias.name).split(".")[0] for alias in node.names}
    if isinstance(node, (ast.Assign, ast.AnnAssign)):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return {target.id for target in targets if isinstance(target, ast.Name)}
    return set()


def statements_of(path: Path, modules: dict[str, Path], seen: set[Path]) -> dict[ast.stmt, str]:
    """Each statement and its text, with those of the local modules in place of their imports."""
    if path in seen:
        return {}
    seen.add(path)
    source = path.read_text("utf-8")
    tree = ast.parse(source)
    statements: dict[ast.stmt, str] = {}
    for node in tree.body[ast.get_docstring(tree) is not None :]:
        local = modules.get(imported(node) or "")
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        text = "\n".join(source.split("\n")[first - 1 : node.end_lineno])
        statements |= statements_of(local, modules, seen) if local else {node: text}
    return statements


def only_used(statements: list[ast.stmt]) -> list[ast.stmt]:
    """Those that define nothing, and the definitions that they lead to."""
    names: set[str] = set()
    while True:
        kept = [node for node in statements if not defined(node) or defined(node) & names]
        used = {n.id for node in kept for n in ast.walk(node) if isinstance(n, ast.Name)}
        if used <= names:
            break
        names |= used
    for node in kept:
        if isinstance(node, ast.ImportFrom):
            node.names = [alias for alias in node.names if (alias.asname or alias.name) in names]
    return kept


def python_script(source: Path, arguments: list[str], requests: list[Any]) -> Script:
    modules = {path.stem: path for path in source.parent.glob("*.py")}
    modules["splitcheck"] = DRIVERS / "driver.py"
    rewriter = OneModule(set(modules), arguments)
    statements = statements_of(source, modules, set())
    # A statement that is not rewritten keeps its layout and comments.
    written_as = {ast.unparse(node): text for node, text in statements.items()}
    rewritten = map(rewriter.visit, statements)
    kept = only_used([node for node in rewritten if node is not None])
    imports = sorted({ast.unparse(node) for node in kept if imported(node)})
    body = [node for node in kept if not imported(node)]
    names = [name for node in body for name in defined(node)]
    if len(names) != len(set(names)):
        sys.exit(f"{source.name} and its modules define a name twice")
    parts = ["\n".join(imports)]
    for node in body:
        if defined(node) == {"REQUESTS"}:
            parts.append("REQUESTS = [\n" + "".join(f"    {one},\n" for one in requests) + "]")
        else:
            parts.append(written_as.get(ast.unparse(node), ast.unparse(node)))
    command = shlex.join(["python3", "reproduce.py", *arguments])
    return Script("reproduce.py", command, "\n\n\n".join(parts) + "\n")


def node_script(source: Path, arguments: list[str], requests: list[Any]) -> Script:
    driver = (DRIVERS / "driver.js").read_text("utf-8")
    driver = driver[driver.index("/**") : driver.index("module.exports")].rstrip()
    driver = replace_once(r"(?<=REQUESTS = )\[\]", json.dumps(requests), driver)
    text = source.read_text("utf-8")
    # Of the table of parsers, only the chosen one's `parse` and settings are of use.
    others = rf"(?ms)^  (?!'?{re.escape(arguments[0])}'?:)'?[\w-]+'?: \{{\n.*?^  \}},\n+"
    text = re.sub(others, "", text)
    text = replace_once(r"const \{.*\} = require\('\.\./\.\./node'\);", driver, text)
    return Script("reproduce.cjs", shlex.join(["node", "reproduce.cjs", *arguments]), text)


def java_script(source: Path, arguments: list[str], requests: list[Any]) -> Script:
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    pieces = [lines[at : at + JAVA_STRING] for at in range(0, len(lines), JAVA_STRING)]
    driver = (DRIVERS / "Reproduce.java").read_text("utf-8")
    driver = replace_once(r'"REQUESTS"', ", ".join(map(json.dumps, pieces)), driver)
    driver = replace_once(r"\bADAPTER\b", source.stem, driver)
    unused = {path.stem: path for path in sorted(source.parent.glob("*.java"))}
    texts = [driver]
    for text in texts:
        for name in [name for name in unused if re.search(rf"\b{name}\b", text)]:
            texts.append(re.sub(r"(?m)^public ", "", unused.pop(name).read_text("utf-8")))
    joined = "\n".join(texts)
    import_line = re.compile(r"(?m)^import .*;\n")
    imports = "".join(sorted(set(import_line.findall(joined))))
    # Spark's own launcher opens these packages too.
    opened = ["java.nio", "sun.nio.ch"] if "org.apache.spark" in imports else []
    if any(word.startswith("org.apache.spark.") for word in arguments):
        opened += ["java.io", "sun.nio.cs"]
    flags = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in opened]
    command = 'javac -proc:none Reproduce.java && java -cp ".:$CLASSPATH" '
    command += shlex.join([*flags, "Reproduce", *arguments])
    command += "  # with the engine's jars and Gson in CLASSPATH"
    return Script("Reproduce.java", command, f"{imports}\n{import_line.sub('', joined)}")


def dmlc_script(source: Path, arguments: list[str], requests: list[Any]) -> Script:
    kind = "text" if arguments[0] == "files" else arguments[0]
    calls = []
    for request in requests:
        uri = ";".join(request.get("paths") or [request["path"]])
        values = [uri, kind, request["count"] or 1, request["settings"]["access"]]
        calls.append(f"  Print({', '.join(map(json.dumps, values))});\n")
    driver = (DRIVERS / "dmlc_main.cc.in").read_text("utf-8")
    text = replace_once(r"#pragma once\n", "", source.read_text("utf-8"))
    text += "\n" + replace_once(r"  CALLS\n", "".join(calls), driver)
    command = "c++ -std=c++20 reproduce.cc -ldmlc -o reproduce && ./reproduce"
    return Script("reproduce.cc", command, text)


MAKERS = {".py": python_script, ".js": node_script, ".java": java_script, ".h": dmlc_script}

if __name__ == "__main__":
    adapter = Path(sys.argv[1])
    script = MAKERS[adapter.suffix](adapter, sys.argv[2:], list(map(json.loads, sys.stdin)))
    sys.stdout.buffer.write("\n".join(script).encode())

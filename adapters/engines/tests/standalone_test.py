"""Scripts that need only the engine can be made from every adapter's source."""

import ast
import builtins
import json
import re
import subprocess
import sys
import unittest
from pathlib import Path

ENGINES = Path.cwd() / "adapters/engines"
COMMANDS = [
    entry["command"][1:]
    for entry in json.loads((ENGINES / "adapters.json").read_text()).values()
    if "command" in entry
]

sys.path.insert(0, str(ENGINES / "standalone"))

from make_script import java_script, node_script, python_script  # noqa: E402


def unbound_names(script):
    nodes = list(ast.walk(ast.parse(script)))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    for node in nodes:
        given = [getattr(node, field, None) for field in ("name", "asname", "arg")]
        bound |= {name.split(".")[0] for name in given if name}
    return {node.id for node in names} - bound - set(dir(builtins))


class Standalone(unittest.TestCase):
    def test_a_python_script_has_all_that_it_uses_and_no_local_import(self):
        self.assertEqual(unbound_names("import a.b\nc = a(d)"), {"d"})
        local = "|".join(path.stem for path in ENGINES.glob("python/*.py"))
        for engine, *arguments in COMMANDS:
            if (source := ENGINES / f"python/{engine}_adapter.py").exists():
                with self.subTest([engine, *arguments]):
                    script = python_script(source, arguments, []).text
                    self.assertEqual(unbound_names(script), set())
                    self.assertNotRegex(script, rf"(import|from) (splitcheck|{local})\b")

    def test_a_python_script_has_only_the_chosen_reader(self):
        script = python_script(ENGINES / "python/pyarrow_adapter.py", ["json"], []).text
        self.assertEqual(re.findall(r"def (read_\w+)", script), ["read_json"])

    def test_a_node_script_runs_on_its_own(self):
        requests = [{"chunks": ["610d", "0a62"], "options": {}}]
        script = node_script(ENGINES / "node/adapter.js", ["readline"], requests).text
        self.assertNotIn("papaparse", script)
        printed = subprocess.check_output(["node", "-", "readline"], input=script, text=True)
        self.assertIn("[ 'a', 'b' ]", printed)

    def test_a_java_script_has_the_classes_that_it_names(self):
        script = java_script(ENGINES / "java/HadoopAdapter.java", [], []).text
        classes = set(re.findall(r"(?m)^(?:public |final )?class (\w+)", script))
        self.assertLessEqual({"Reproduce", "HadoopAdapter", "AnyInputFormat", "Protocol"}, classes)
        self.assertNotIn("SparkAdapter", classes)


if __name__ == "__main__":
    unittest.main()

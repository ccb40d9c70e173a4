"""Runs ci/oss-fuzz-build where OSS-Fuzz puts it. CMake is replaced, since a build takes minutes."""

import os
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

ROOT = Path.cwd()
CMAKE = f"""#!/bin/sh
case $1 in
  -G) pwd -P >"$WORK/configured" ;;
  --build) mkdir -p "$2/bin" && cp "$SPLITCHECK" "$2/bin/crlf_fuzzer" ;;
  *) exec {shutil.which("cmake")} "$@" ;;
esac
"""


class OssFuzzBuildTest(unittest.TestCase):
    def build(self, cwd):
        self.src = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.src / "cmake").write_text(CMAKE)
        (self.src / "cmake").chmod(0o755)
        if cwd is None:
            (self.src / "splitcheck").symlink_to(ROOT)
        given = {"CXX": "c++", "CXXFLAGS": "-O1", "LIB_FUZZING_ENGINE": "-fsanitize=fuzzer"}
        folders = {"SRC": self.src, "WORK": self.src, "OUT": self.src / "out"}
        return subprocess.run(
            [shutil.copy("ci/oss-fuzz-build", self.src / "build.sh")],
            cwd=cwd or self.src,
            env=os.environ | given | folders | {"PATH": f"{self.src}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            check=False,
        )

    def test_a_copy_finds_the_sources(self):
        for cwd in (ROOT, None):
            done = self.build(cwd)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual((self.src / "configured").read_text(), f"{ROOT}\n")
            self.assertTrue((self.src / "out/crlf_fuzzer.dict").exists())
            self.assertTrue(list(self.src.glob("out/lib/libisal*")))
            with zipfile.ZipFile(self.src / "out/crlf_fuzzer_seed_corpus.zip") as seeds:
                self.assertCountEqual(seeds.namelist(), os.listdir("corpus/crlf"))

    def test_with_no_sources_it_says_so(self):
        done = self.build("/")
        self.assertEqual(done.returncode, 2)
        self.assertIn("source tree", done.stderr)


if __name__ == "__main__":
    unittest.main()

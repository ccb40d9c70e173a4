"""Uses splitcheck from outside, as its users do: installed, packaged, and through FetchContent."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path.cwd()
BUILD = Path(os.environ["SPLITCHECK"]).parents[1]
JOBS = str(len(os.sched_getaffinity(0)))


def run(*command, cwd, status=0):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode != status:
        raise AssertionError(f"{command} gave {done.returncode}\n{done.stdout}\n{done.stderr}")
    return done.stdout


class PackageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.top = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        run("cmake", "--install", BUILD, "--prefix", cls.top / "first", cwd=cls.top)
        cls.prefix = (cls.top / "first").rename(cls.top / "moved here")
        cls.command = cls.prefix / "bin/splitcheck"

    def setUp(self):
        self.project = Path(self.enterContext(tempfile.TemporaryDirectory(dir=self.top)))

    def build(self, *settings, target="all"):
        prefix = f"-DCMAKE_PREFIX_PATH={self.prefix}"
        run("cmake", "-G", "Ninja", "-B", "build", prefix, *settings, cwd=self.project)
        run("cmake", "--build", "build", "-j", JOBS, "--target", target, cwd=self.project)

    def copy_example(self):
        shutil.copytree(ROOT / "examples/line_reader", self.project, dirs_exist_ok=True)

    def ctest(self, *arguments, status=0):
        command = ["ctest", "--test-dir", "build", "--no-tests=error", *arguments]
        return run(*command, cwd=self.project, status=status)

    def test_the_installed_command_finds_its_adapters(self):
        for reader in ("reference", "gnu-split"):
            text = run(
                self.command, "check", "--reader", reader, "--cases", "5", "--json", cwd=self.top
            )
            self.assertEqual(json.loads(text)["verdict"], "pass")

    def test_nothing_installed_points_back_at_the_checkout(self):
        for file in self.prefix.rglob("*"):
            self.assertFalse(file.is_symlink(), file)
            if file.suffix == ".cmake":
                self.assertNotIn(f"{ROOT}/", file.read_text(), file)

    def test_the_deb_holds_the_command_the_package_and_the_adapters(self):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".", cwd=self.project)
        (deb,) = self.project.glob("*.deb")
        listing = run("dpkg-deb", "--contents", deb, cwd=self.project)
        files = ["usr/bin/splitcheck", "splitcheck-config.cmake", "adapters.json", "gtest.h"]
        for name in [*files, "doc/splitcheck/copyright", "python/splitcheck/py.typed"]:
            self.assertIn(name, listing)
        self.assertIn("libisal", run("dpkg-deb", "--field", deb, "Depends", cwd=self.project))

    def test_the_reader_alone_needs_no_test_framework(self):
        shutil.copytree(ROOT / "reader/examples", self.project, dirs_exist_ok=True)
        (self.project / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(words CXX)\n"
            "find_package(splitcheck 0.1 REQUIRED)\n"
            "add_executable(words word_count.cc word_count_main.cc)\n"
            "target_link_libraries(words splitcheck::reader)\n"
        )
        absent = ("GTest", "rapidcheck", "simdjson")
        self.build(*(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in absent))
        (self.project / "text").write_text("to be or\nnot to be\n")
        self.assertRegex(run("build/words", "text", cwd=self.project), r"be\s2|2\sbe")

    def test_find_package_refuses_a_wrong_component_or_version(self):
        requests = {
            "0.1 COMPONENTS reader gtest OPTIONAL_COMPONENTS later": "1",
            "COMPONENTS gtset": "0",
            "0.0": "0",
            "0.2": "0",
        }
        (self.project / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(finder CXX)\n"
            + "".join(
                f"find_package(splitcheck {request} QUIET)\n"
                "if(splitcheck_FOUND)\nfile(APPEND found 1)\nelse()\n"
                "file(APPEND found 0)\nendif()\n"
                for request in requests
            )
        )
        self.build()
        self.assertEqual((self.project / "found").read_text(), "".join(requests.values()))

    def test_the_libraries_link_into_a_plugin(self):
        (self.project / "plugin.cc").write_text("")
        (self.project / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(plugin CXX)\n"
            "find_package(splitcheck REQUIRED COMPONENTS properties)\n"
            "add_library(plugin MODULE plugin.cc)\n"
            "target_link_libraries(plugin -Wl,--whole-archive $<TARGET_FILE:splitcheck::reader>\n"
            "  $<TARGET_FILE:splitcheck::properties> -Wl,--no-whole-archive)\n"
        )
        self.build()
        self.assertIn("splitcheck::", run("nm", "-DC", "build/libplugin.so", cwd=self.project))

    def test_the_example_builds_against_the_installed_package(self):
        self.copy_example()
        self.build()
        self.assertIn("100% tests passed", self.ctest())

    def test_the_example_builds_through_fetch_content(self):
        origin = self.top / "origin"
        unwanted = [".git", "build", "node_modules"]
        shutil.copytree(ROOT, origin, ignore=lambda at, _: unwanted * (at == str(ROOT)))
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init", "-b", "main"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "."]):
            run(*git, *step, cwd=origin)
        self.copy_example()
        self.build(f"-DSPLITCHECK_GIT_URL={origin.as_uri()}", target="line_reader_test")
        self.assertIn("100% tests passed", self.ctest("-L", "regressions"))

    @unittest.skipUnless(shutil.which("clang++-19"), "needs `ci/setup fuzz`")
    def test_a_campaign_finds_a_fault_that_then_fails_ctest_until_it_is_mended(self):
        self.copy_example()
        shutil.rmtree(self.project / "corpus")
        reader = self.project / "line_reader.cc"
        right = reader.read_text()
        reader.write_text(right.replace("position < range.end()", "position <= range.end()"))
        self.build("-DCMAKE_CXX_COMPILER=clang++-19", "-DLINE_READER_FUZZER=ON")

        fuzz = [self.command, "fuzz", "--budget", "3s", "--json", "build/line_reader_fuzzer"]
        finding = json.loads(run(*fuzz, cwd=self.project, status=1))["findings"][0]
        self.assertEqual(finding["kind"], "duplicated")
        run(self.command, "corpus", "add", finding["input"], "--name", "twice", cwd=self.project)
        self.assertRegex(self.ctest("-L", "regressions", status=8), r"twice \(Failed\)")

        reader.write_text(right)
        self.build()
        self.assertRegex(self.ctest("-L", "regressions"), r"twice \.+ +Passed")
        self.assertEqual(json.loads(run(*fuzz, cwd=self.project))["findings"], [])


if __name__ == "__main__":
    unittest.main()

"""Puts the command into the wheel, as splitcheck/native. pyproject.toml has the rest.

SPLITCHECK_PREFIX names an installation to take it from, as ci/package does. Without that it is
compiled here, and uses this machine's shared libraries.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:  # Before setuptools 70.1.
    from wheel.bdist_wheel import bdist_wheel


def compile_into(prefix: Path) -> None:
    build = "build/pip"
    settings = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"]
    for arguments in (
        ["-G", "Ninja", "-B", build, "-DSPLITCHECK_TESTS=OFF", *settings],
        ["--build", build, "--target", "splitcheck", "-j", str(len(os.sched_getaffinity(0)))],
        ["--install", build, "--prefix", str(prefix), "--component", "command", "--strip"],
        ["--install", build, "--prefix", str(prefix), "--component", "data"],
    ):
        if not shutil.which("cmake") or subprocess.call(["cmake", *arguments]) != 0:
            raise SystemExit(
                "The command did not build. It needs the packages that ci/setup names."
            )


class BuildWithCommand(build_py):
    def run(self) -> None:
        package = Path(self.build_lib, "splitcheck")
        shutil.rmtree(package, ignore_errors=True)
        super().run()
        if prefix := os.environ.get("SPLITCHECK_PREFIX"):
            shutil.copytree(prefix, package / "native")
        else:
            compile_into(package.resolve() / "native")


class NativeDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    version=re.findall(r"splitcheck VERSION (\S+)", Path("CMakeLists.txt").read_text())[0],
    distclass=NativeDistribution,
    cmdclass={"build_py": BuildWithCommand, "bdist_wheel": WheelForAnyPython},
)

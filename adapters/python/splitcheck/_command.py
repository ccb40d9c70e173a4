"""Where the command is."""

import os


def command_path() -> str:
    """The one in the wheel; or, for a package used from its sources, the one on the PATH."""
    bundled = os.path.join(os.path.dirname(__file__), "native", "bin", "splitcheck")
    if os.path.exists(bundled):
        return bundled
    import shutil

    if found := shutil.which("splitcheck"):
        return found
    raise FileNotFoundError("the splitcheck command is neither in this package nor on the PATH")

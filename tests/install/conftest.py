import subprocess
import sys
from pathlib import Path

import pytest

TOP = Path(__file__).resolve().parents[2]


def build_zip(folder):
    code = f"import build, pathlib; print(build.build_zip(pathlib.Path({str(folder)!r})))"
    return Path(subprocess.check_output([sys.executable, "-c", code], cwd=TOP, text=True).strip())


@pytest.fixture(scope="session")
def extension_zip(tmp_path_factory):
    return build_zip(tmp_path_factory.mktemp("dist"))

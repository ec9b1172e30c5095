"""The core must still compile as one file. CI also builds and runs it."""

import shutil
import subprocess
import sys

import pytest


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no cc")
def test_no_two_files_of_the_core_use_one_name(project_root, tmp_path):
    subprocess.run([sys.executable, project_root / "tools" / "amalgamate.py", tmp_path], check=True)
    done = subprocess.run(
        ["cc", "-std=c11", "-Werror", "-fsyntax-only", tmp_path / "tagwise.c"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"a name of file scope must be unique in src/:\n{done.stderr}"

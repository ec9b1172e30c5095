"""These tests need the extra `spark`, so their names keep them out of `make test`."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
# A JVM that lives for seconds spends most of them in its optimizing compiler.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")

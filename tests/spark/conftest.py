"""These tests need the extra `spark`, so their names keep them out of `make test`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

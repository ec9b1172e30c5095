"""Each public function that can run out of memory is called by a job in this folder."""

import re
from pathlib import Path

# These return a status for other reasons.
NEVER_ALLOCATE = {"tw_write_all"}

# tw_node_remove() and the like cannot report a failure, so they must not allocate. The rest return
# a status or a new object, or leave the failure in the object that they are given.
DECLARATION = re.compile(r"^TW_API (?:tw_status |tw_\w+ \*)(tw_\w+)\(", re.MULTILINE)
FAIL_LATER = {"tw_tokenizer_next_token", "tw_tokenizer_next_batch", "tw_edit_attribute_at"}


def test_every_call_that_can_fail_is_tried(project_root):
    headers = "".join(path.read_text() for path in (project_root / "include").rglob("*.h"))
    can_fail = set(DECLARATION.findall(headers)) | FAIL_LATER
    assert {"tw_parse", "tw_parser_new", *NEVER_ALLOCATE} <= can_fail

    jobs = [path.read_text() for path in Path(__file__).parent.glob("test_*.c")]
    code = "".join(job for job in jobs if "try_each_" in job)
    assert can_fail - NEVER_ALLOCATE - set(re.findall(r"\b(tw_\w+)\(", code)) == set()

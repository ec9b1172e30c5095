# Sanitizers cannot run under a cap on address space, so these are not among the tests. It uses the
# build and the Python of the tests step.
python=$(sed -n 's/^TAGWISE_PYTHON:STRING=//p' build/CMakeCache.txt)
"$python" -m pytest -q tests/hostile/check_shapes.py tests/hostile/check_memory.py

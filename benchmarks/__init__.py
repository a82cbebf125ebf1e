"""The measurements behind every figure in the docs. Run them with `python -m benchmarks`."""

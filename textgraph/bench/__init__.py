"""The public graph benchmarks, under one protocol for every model."""

from textgraph.bench.run import run_bench

__all__ = ["run_bench"]

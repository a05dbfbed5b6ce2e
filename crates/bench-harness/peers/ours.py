"""Times one call of nodelens' Python package. Prints one JSON line.

Usage: ours.py GRAPH THREADS SETUP CALL

SETUP is run off the clock, and CALL on it. Both see the package's names, the `path` of the graph,
the `graph` itself and the number of `threads`.
"""

import json
import sys
import time
from typing import Any

import nodelens


def main(path: str, threads: str, setup: str, call: str) -> None:
    graph = nodelens.Graph(path, threads=int(threads))
    names: dict[str, Any] = vars(nodelens) | {"path": path, "graph": graph, "threads": int(threads)}
    exec(setup, names)
    compiled = compile(call, "CALL", "eval")
    start = time.perf_counter()
    result = eval(compiled, names)
    print(json.dumps({"compute_s": time.perf_counter() - start}))
    del result


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    main(*sys.argv[1:])

"""A long call leaves the interpreter free, shows progress, and stops at Ctrl-C."""

import signal
import subprocess
import sys

import pytest

# Each would take many minutes.
CALLS = [
    "nodelens.embed(edges, 'deepwalk', walks=1000, progress=True)",
    "nodelens.compare(edges, 'deepwalk:walks=1000', features='degree', progress=True)",
]
SCRIPT = """
import sys, threading, time
import numpy, nodelens

def report():
    time.sleep(1)
    print("running", flush=True)

edges = nodelens.Graph(numpy.random.default_rng(0).integers(0, 20_000, (100_000, 2)))
threading.Thread(target=report).start()
try:
    {}
except KeyboardInterrupt:
    while True:
        before = time.process_time()
        time.sleep(0.2)
        if time.process_time() - before < 0.002:
            break
    print("idle", nodelens.motifs([(0, 1), (1, 2), (2, 0)]).total)
"""


@pytest.mark.parametrize("call", CALLS)
def test_ctrl_c_stops_the_work_and_leaves_the_interpreter_usable(call):
    line = [sys.executable, "-c", SCRIPT.format(call)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            assert child.stdout.readline() == b"running\n"
            shown = b""
            while b"%" not in shown:
                shown += child.stderr.read(1) or pytest.fail(shown.decode())
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[0] == b"idle 1\n"
        finally:
            child.kill()


def test_numpy_is_the_only_import():
    script = (
        "import sys, numpy; before = set(sys.modules); import nodelens;"
        "nodelens.compare([(n, n * n % 31) for n in range(31)], 'refex');"
        "new = {name.split('.')[0] for name in set(sys.modules) - before};"
        "print(*new - set(sys.stdlib_module_names) - {'numpy'})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "nodelens\n"

"""The `nodelens` command."""

import sys

from . import _native


def main() -> int:
    """Runs the command on `sys.argv`, and returns its exit status."""
    return _native.main(sys.argv, _native.__file__)


if __name__ == "__main__":
    sys.exit(main())

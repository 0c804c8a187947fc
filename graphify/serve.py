"""`graphify-mcp` and `python -m graphify.serve`, which are both `graphify serve`."""

import sys


def main() -> int:
    from graphify import __main__ as program

    return program.main(["serve", *sys.argv[1:]])


if __name__ == "__main__":
    if not sys.flags.safe_path:
        # `-m` puts the project first, where a folder called `mcp` would hide the SDK.
        sys.path.append(sys.path.pop(0))
    sys.exit(main())

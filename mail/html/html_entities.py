"""Write HTML's named character references as C++ table rows, from Python's copy of the list."""

import sys
from html.entities import html5
from pathlib import Path


def row(name: str, text: str) -> str:
    escaped = "".join(f"\\x{byte:02x}" for byte in text.encode())
    return f'{{"{name}", "{escaped}"}},\n'


def main() -> None:
    output = Path(sys.argv[1])
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("".join(row(name, text) for name, text in sorted(html5.items())))


if __name__ == "__main__":
    main()

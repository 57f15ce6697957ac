"""Writes the console's templates and assets as the rows of a C++ table."""

import sys
from pathlib import Path

output, *files = map(Path, sys.argv[1:])
output.parent.mkdir(parents=True, exist_ok=True)
rows = (
    f'{{"{path.parent.name}/{path.name}", R"file({path.read_text()})file"}},\n' for path in files
)
output.write_text("".join(rows))

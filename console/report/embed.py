"""Writes the page's style and script as C++ strings, with the hash that lets the script run."""

import base64
import hashlib
import sys
from pathlib import Path

style, script = (Path(__file__).with_name(name).read_text() for name in ("page.css", "page.js"))
digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
output = Path(sys.argv[1])
output.parent.mkdir(parents=True, exist_ok=True)
output.write_text(
    "".join(
        f'constexpr std::string_view {name} = R"asset({text})asset";\n'
        for name, text in [("kStyle", style), ("kScript", script), ("kScriptHash", digest)]
    )
)

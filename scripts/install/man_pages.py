"""Writes the man pages: section 1 from the program's help, and the others from the manual."""

import re
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
MANUAL = {
    "riddle.yaml.5": ("daemon.md", "settings of the riddle mail filter"),
    "riddle-rules.5": ("rules.md", "rule files of the riddle mail filter"),
    "riddle-policies.7": ("policies.md", "points, policies and sender lists of the riddle filter"),
    "riddle-mta.7": ("mta.md", "the riddle mail filter with Postfix, Sendmail and Dovecot"),
    "riddle-dns.7": ("dns.md", "SPF, DKIM, DMARC and DNS lists in the riddle mail filter"),
    "riddle-spamassassin.7": ("spamassassin.md", "moving from SpamAssassin to the riddle filter"),
    "riddle-importing.7": ("import.md", "other filters' rules in the riddle mail filter"),
    "riddle-starter.7": ("starter.md", "what the riddle mail filter catches with no training"),
    "riddle-cookbook.7": ("cookbook.md", "rules and settings to copy for the riddle mail filter"),
    "riddle-retraining.7": ("retraining.md", "keeping the riddle mail filter trained"),
    "riddle-help-desk.7": ("help-desk.md", "finding, releasing and correcting mail with riddle"),
    "riddle-web-console.7": ("console.md", "the riddle mail filter in a browser"),
    "riddle-servers.7": ("fleet.md", "the riddle mail filter on several servers"),
    "riddle-upgrading.7": ("upgrading.md", "what changes with a new riddle mail filter"),
}


def output_of(*command: str, given: str = "") -> str:
    return subprocess.run(command, input=given, text=True, capture_output=True, check=True).stdout


def literal(text: str) -> str:
    return re.sub(r"([\\`*_<\[~|$^&])", r"\\\1", text)


def section_of_help(title: str, text: str) -> str:
    if title == "Examples":
        return "# EXAMPLES\n\n" + re.sub(r"(?m)^  ", "    ", text) + "\n"
    entries = re.findall(r"(?m)^  (\S+(?: \S+)*)\s\s+(.*(?:\n   .*)*)", text)
    return f"# {title.upper()}\n\n" + "".join(
        f"**{literal(name)}**\n: {literal(' '.join(meaning.split()))}\n\n"
        for name, meaning in entries
    )


def from_help(help_text: str) -> tuple[str, str]:
    """The summary, and the page's sections as Markdown."""
    summary, usage, rest = help_text.split("\n", 2)
    sections = re.findall(r"(?m)^(\w.*):\n((?:(?:  .*)?\n)*)((?:\S.*[^:\n]\n)*)", rest)
    return summary, f"# SYNOPSIS\n\n{literal(usage.removeprefix('Usage: '))}\n\n" + "".join(
        section_of_help(title, text) + literal(after) + "\n" for title, text, after in sections
    )


def from_manual(name: str) -> str:
    text = re.sub(
        r"\[([^]]*)\]\([^)]*\)", r"\1", re.sub(r"(?m)^(!\[|<!--).*", "", (DOCS / name).read_text())
    )

    # A table's cells are too long for a terminal, so each row becomes an entry.
    def entries(table: re.Match[str]) -> str:
        heading, _, *rows = (re.split(r" ?(?<!\\)\| ?", row)[1:-1] for row in table[0].splitlines())
        return "".join(
            f"{first}\n: "
            + "; ".join(
                cell if len(rest) == 1 or title == "Meaning" else f"*{title}:* {cell}"
                for title, cell in zip(heading[1:], rest)
                if cell
            )
            + "\n\n"
            for first, *rest in rows
        )

    def raised(title: re.Match[str]) -> str:
        return "# " + title[1].upper()

    text = re.sub(r"(?m)(?:^\|.*\n)+", entries, text.split("\n", 1)[1])
    return "# DESCRIPTION\n" + re.sub(r"(?m)^## (.*)", raised, text)


def main(program: str, folder: Path) -> None:
    overview = output_of(program, "--help")
    pages = {"riddle.1": from_help(overview)}
    for command in re.findall(r"(?m)^  ([a-z]+)  ", overview):
        pages[f"riddle-{command}.1"] = from_help(output_of(program, command, "--help"))
    pages |= {page: (summary, from_manual(name)) for page, (name, summary) in MANUAL.items()}
    source = output_of(program, "--version").strip()
    for page, (summary, text) in pages.items():
        name, section = page.rsplit(".", 1)
        others = [other for other in (pages if name == "riddle" else ["riddle.1"]) if other != page]
        see_also = ", ".join("**{}**({})".format(*other.rsplit(".", 1)) for other in others)
        markdown = f"# NAME\n\n{name} - {summary}\n\n{text}\n# SEE ALSO\n\n{see_also}\n"
        facts = [f"-Mtitle={name.upper()}", f"-Msection={section}", f"-Msource={source}"]
        path = folder / f"man{section}" / page
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            output_of("lowdown", "-s", "-Tman", "--out-no-smarty", *facts, given=markdown)
        )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

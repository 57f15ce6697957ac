"""Labelled tables, their folds, and the forms in which the learners take them."""

import csv
import random
import statistics
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

Cell = float | None


@dataclass
class Table:
    """A nominal cell is its category's number, a missing one is None, and the label comes last."""

    categories: list[int]  # For each column; 0 if it is numeric.
    rows: list[list[Cell]]

    def column(self, index: int) -> list[Cell]:
        return [row[index] for row in self.rows]

    def labels(self) -> list[int]:
        return [int(row[-1] or 0) for row in self.rows]

    def write_arff(self, path: Path) -> Path:
        lines = ["@relation table"]
        for index, count in enumerate(self.categories):
            kind = "{" + ",".join(map(str, range(count))) + "}" if count else "numeric"
            lines.append(f"@attribute a{index} {kind}")
        lines.append("@data")
        for row in self.rows:
            lines.append(",".join("?" if cell is None else f"{cell:.10g}" for cell in row))
        path.write_text("\n".join(lines) + "\n")
        return path


def from_columns(categories: list[int], columns: list[list[Cell]]) -> Table:
    return Table(categories, [list(row) for row in zip(*columns)])


def read_arff(path: Path) -> Table:
    def fields(text: str) -> list[str]:
        return [
            one.strip() for one in next(csv.reader([text], quotechar="'", skipinitialspace=True))
        ]

    names: list[list[str]] = []
    rows: list[list[Cell]] = []
    for line in map(str.strip, path.read_text().splitlines()):
        if line.lower().startswith("@attribute"):
            names.append(fields(line[line.index("{") + 1 : -1]) if line.endswith("}") else [])
        elif line and line[0] not in "@%":
            rows.append(
                [
                    None if text == "?" else known.index(text) if known else float(text)
                    for known, text in zip(names, fields(line), strict=True)
                ]
            )
    return Table([len(known) for known in names], rows)


def all_nominal(table: Table) -> Table:
    """Numbers become quartiles, and a missing value becomes a category."""
    categories, columns = [], []
    for index, count in enumerate(table.categories):
        column = table.column(index)
        if count == 0:
            cuts = statistics.quantiles([cell for cell in column if cell is not None])
            column = [None if cell is None else bisect_right(cuts, cell) for cell in column]
            count = 4
        columns.append([count if cell is None else cell for cell in column])
        categories.append(count + (None in column))
    return from_columns(categories, [list(column) for column in columns])


def all_numeric(table: Table) -> Table:
    """Each category becomes a column of 0 and 1, and a missing number becomes the median."""
    columns: list[list[Cell]] = []
    for index, count in enumerate(table.categories[:-1]):
        column = table.column(index)
        columns += [[float(cell == category) for cell in column] for category in range(count)]
        if count == 0:
            median = statistics.median(cell for cell in column if cell is not None)
            # As ranks, because scikit-learn rounds its input to single precision.
            filled = [median if cell is None else cell for cell in column]
            ranks = {value: float(rank) for rank, value in enumerate(sorted(set(filled)))}
            columns.append([ranks[value] for value in filled])
    return from_columns([0] * len(columns) + table.categories[-1:], [*columns, table.column(-1)])


def stratified_folds(table: Table, repeats: int) -> list[list[int]]:
    """The held-out rows of each fold of `repeats` ten-fold cross-validations."""
    folds = []
    for seed in range(repeats):
        order = list(range(len(table.rows)))
        random.Random(seed).shuffle(order)
        order.sort(key=table.labels().__getitem__)
        folds += [sorted(order[fold::10]) for fold in range(10)]
    return folds

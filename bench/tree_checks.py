"""Node-by-node checks of riddle's unpruned trees against independent implementations."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import Any

from scipy.stats import chi2, chi2_contingency  # type: ignore[import]
from sklearn.tree import DecisionTreeClassifier  # type: ignore[import]

import learners
from tables import Cell, Table, all_nominal, all_numeric

Node = dict[str, Any]
Branching = Callable[[int], Hashable]


def branch_of(node: Node, table: Table, row: int) -> int:
    cell = table.rows[row][node["column"]]
    for index, child in enumerate(node["children"]):
        if cell in child["categories"]:
            return index
    return int(cell > node["children"][0]["threshold"])


def nodes_of(node: Node, table: Table, rows: list[int]) -> Iterator[tuple[Node, list[int]]]:
    if rows:
        yield node, rows
    for index, child in enumerate(node["children"]):
        yield from nodes_of(child, table, [r for r in rows if branch_of(node, table, r) == index])


def grown(table: Table, arff: Path, *how: str) -> list[tuple[Node, list[int]]]:
    [result] = learners.riddle(table.write_arff(arff), [[]], *how)
    return list(nodes_of(result["tree"], table, list(range(len(table.rows)))))


def entropy(shares: list[float]) -> float:
    return -sum(share * math.log2(share) for share in shares)


def gini(shares: list[float]) -> float:
    return 1 - sum(share * share for share in shares)


def compare(
    table: Table,
    node: Node,
    rows: list[int],
    theirs: Branching,
    impurity: Callable[[list[float]], float],
) -> str:
    """Whether two splits of the rows are the same, tie, or differ. A leaf has one branch."""
    labels = table.labels()

    def parts(branching: Branching) -> set[tuple[int, ...]]:
        by_branch: dict[Hashable, list[int]] = {}
        for row in rows:
            by_branch.setdefault(branching(row), []).append(row)
        return {tuple(part) for part in by_branch.values()}

    def cost(split: set[tuple[int, ...]]) -> float:
        return sum(
            len(part) * impurity([n / len(part) for n in Counter(labels[r] for r in part).values()])
            for part in split
        )

    our_split = parts(lambda row: branch_of(node, table, row) if node["children"] else 0)
    if our_split == parts(theirs):
        return "same"
    return (
        "tie" if math.isclose(cost(our_split), cost(parts(theirs)), abs_tol=1e-6) else "different"
    )


def check_id3(original: Table, arff: Path) -> Counter[str]:
    """Each node against the root that Weka's Id3 picks for the same rows."""
    table = all_nominal(original)
    nodes = grown(table, arff, "id3")
    folds = [sorted(set(range(len(table.rows))) - set(rows)) for _, rows in nodes]
    outcomes: Counter[str] = Counter()
    for (node, rows), result in zip(nodes, learners.weka(arff, folds, "trees.Id3"), strict=True):
        is_leaf = result["root"] == ":"
        column: list[Cell] = (
            [0.0] * len(table.rows) if is_leaf else table.column(int(result["root"][1:]))
        )
        outcomes[compare(table, node, rows, column.__getitem__, entropy)] += 1
    return outcomes


def check_cart(original: Table, arff: Path) -> Counter[str]:
    """Each node against the root that scikit-learn picks for the same rows."""
    table = all_numeric(original)
    outcomes: Counter[str] = Counter()
    for node, rows in grown(table, arff, "cart", "prune=none"):
        cells = [table.rows[row][:-1] for row in rows]
        stump = DecisionTreeClassifier(max_depth=1, random_state=0)
        leaves = dict(zip(rows, stump.fit(cells, [table.rows[r][-1] for r in rows]).apply(cells)))
        outcomes[compare(table, node, rows, leaves.__getitem__, gini)] += 1
    return outcomes


def partitions(things: int, groups: int) -> int:
    terms = ((-1) ** i * math.comb(groups, i) * (groups - i) ** things for i in range(groups + 1))
    return int(sum(terms) // math.factorial(groups))


def check_chaid(original: Table, arff: Path) -> Counter[str]:
    """Each split's adjusted p-value against SciPy's chi-square test."""
    table = all_nominal(original)
    outcomes: Counter[str] = Counter()
    for node, rows in grown(table, arff, "chaid"):
        if not node["children"]:
            continue
        present = [label for label, count in enumerate(node["counts"]) if count > 0]
        counts = [[child["counts"][label] for label in present] for child in node["children"]]
        statistic, _, freedom, _ = chi2_contingency(counts, correction=False)
        categories = len({table.rows[row][node["column"]] for row in rows})
        log_p = chi2.logsf(statistic, freedom) + math.log(partitions(categories, len(counts)))
        # SciPy's p-value is zero below about 1e-308.
        underflows = math.isinf(log_p) and node["score"] < -700
        agrees = underflows or math.isclose(log_p, node["score"], rel_tol=1e-3)
        outcomes["same" if agrees and log_p <= math.log(0.05) else "different"] += 1
    return outcomes

"""Compares riddle's learners with independent ones, for docs/comparisons.md."""

import argparse
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import learners
import tree_checks
from learners import Folds, Results
from tables import Table, all_nominal, read_arff, stratified_folds

EXAMPLES = Path("/usr/share/doc/weka/examples")
TABLES = ["iris", "soybean", "labor", "credit-g", "diabetes", "segment-challenge"]

Oracle = Callable[[Table, Path, Folds], Results]


def weka(classifier: str) -> Oracle:
    return lambda table, arff, folds: learners.weka(arff, folds, classifier)


def pairings() -> list[tuple[list[str], str, Oracle]]:
    found: list[tuple[list[str], str, Oracle]] = [
        (["ripper"], "JRip", weka("rules.JRip")),
        (["id3"], "Id3", weka("trees.Id3")),
        (["c4.5"], "J48", weka("trees.J48")),
    ]
    for how, package, trials in [
        (["cart"], "rpart", 1),
        (["c5.0"], "C50", 1),
        (["c5.0", "trials=10"], "C50", 10),
    ]:
        if learners.has_r_package(package):
            found.append(
                (how, package, partial(learners.r_package, package=package, trials=trials))
            )
        else:
            print(f"R's {package} is not installed, so {' '.join(how)} is left out.\n")
    return found


def print_table(rows: list[list[str]]) -> None:
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def accuracy_cell(name: str, how: list[str], oracle: Oracle, repeats: int) -> str:
    table = read_arff(EXAMPLES / f"{name}.arff")
    folds = stratified_folds(table, repeats)
    if how == ["id3"]:
        table = all_nominal(table)
    with tempfile.TemporaryDirectory() as work:
        arff = table.write_arff(Path(work) / "table.arff")
        ours, theirs = learners.riddle(arff, folds, *how), oracle(table, arff, folds)
    truth = table.labels()

    def percent_right(results: Results, key: str) -> float:
        # Weka's Id3 gives no label at an empty leaf; such records are left out on both sides.
        return 100 * statistics.fmean(
            label == truth[row]
            for fold, result, their in zip(folds, results, theirs, strict=True)
            for row, label, their_label in zip(fold, result[key], their["labels"], strict=True)
            if their_label >= 0
        )

    def size(results: Results, key: str) -> float:
        return statistics.mean(float(result[key]) for result in results)

    is_tree = "tree" in ours[0]
    # JRip counts its default rule.
    our_size = size(ours, "leaves" if is_tree else "rules") + (how == ["ripper"])
    cell = f"{percent_right(ours, 'tree_labels' if is_tree else 'labels'):.1f} ({our_size:.0f})"
    cell += f" / {percent_right(theirs, 'labels'):.1f} ({size(theirs, 'size'):.0f})"
    return cell + (
        f"; {percent_right(ours, 'labels'):.1f} ({size(ours, 'rules'):.0f})" if is_tree else ""
    )


def compare_accuracy(repeats: int, only: str | None) -> None:
    rows = [["Learner / oracle", *TABLES]]
    with ThreadPoolExecutor(2) as pool:
        for how, name, oracle in pairings():
            if only in (None, how[0]):
                cells = pool.map(
                    partial(accuracy_cell, how=how, oracle=oracle, repeats=repeats), TABLES
                )
                rows.append([f"{' '.join(how)} / {name}", *cells])
    print_table(rows)


def compare_nodes(work: Path) -> None:
    rows = [["Nodes: same, tied, different", *TABLES]]
    checks = {
        "id3 / Id3": tree_checks.check_id3,
        "cart / scikit-learn": tree_checks.check_cart,
        "chaid / SciPy": tree_checks.check_chaid,
    }
    for title, check in checks.items():
        outcomes = [check(read_arff(EXAMPLES / f"{name}.arff"), work / "t.arff") for name in TABLES]
        rows.append([title, *(f"{o['same']}, {o['tie']}, {o['different']}" for o in outcomes)])
    print_table(rows)


def compare_speed(mailboxes: list[list[str]], work: Path) -> None:
    rows = [["Mail", "Learner / oracle", "CPU seconds", "Ratio"]]
    arff = work / "mail.arff"
    runs: Folds = [[]] * 3
    for ham, spam in mailboxes:
        arff.write_bytes(subprocess.check_output([str(learners.BUILD / "mail_table"), ham, spam]))
        for algorithm, classifier in [("ripper", "rules.JRip"), ("c4.5", "trees.J48")]:
            ours = min(result["seconds"] for result in learners.riddle(arff, runs, algorithm))
            theirs = min(result["seconds"] for result in learners.weka(arff, runs, classifier))
            rows.append(
                [
                    ham,
                    f"{algorithm} / {classifier}",
                    f"{ours:.3f} / {theirs:.2f}",
                    f"{theirs / ours:.0f}",
                ]
            )
    print_table(rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare-learners", description=__doc__)
    parser.add_argument("--repeats", type=int, default=10, help="of ten-fold cross-validation")
    parser.add_argument("--only", metavar="ALGORITHM", help="compare only this one's accuracy")
    parser.add_argument(
        "--mail",
        nargs=2,
        action="append",
        metavar=("HAM", "SPAM"),
        help="also compare the speed on this mail's table of features",
    )
    arguments = parser.parse_args()
    compare_accuracy(arguments.repeats, arguments.only)
    with tempfile.TemporaryDirectory() as work:
        if not arguments.only:
            compare_nodes(Path(work))
        if arguments.mail:
            compare_speed(arguments.mail, Path(work))


if __name__ == "__main__":
    main()

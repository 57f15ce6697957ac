"""riddle's learners and the independent ones, all as black boxes: folds in, labels out."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from tables import Table

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
WEKA_JAR = "/usr/share/java/weka.jar"

Folds = list[list[int]]
Results = list[dict[str, Any]]

R_PROGRAM = r"""
words <- commandArgs(TRUE)
lines <- readLines(words[1])
table <- read.csv(text = lines[!startsWith(lines, "@")], header = FALSE, na.strings = "?")
for (i in which(as.integer(strsplit(words[3], ",")[[1]]) > 0)) table[[i]] <- factor(table[[i]])
names(table)[ncol(table)] <- "label"
set.seed(1)
for (line in readLines(file("stdin"))) {
  out <- as.integer(strsplit(line, " ")[[1]]) + 1
  if (words[2] == "rpart") {
    model <- rpart::rpart(label ~ ., table[-out, ], cp = 0, minsplit = 2, xval = 10)
    steps <- model$cptable
    best <- which.min(steps[, "xerror"])
    near <- which(steps[, "xerror"] <= steps[best, "xerror"] + steps[best, "xstd"])[1]
    model <- rpart::prune(model, cp = steps[near, "CP"] + 1e-9)
    size <- sum(model$frame$var == "<leaf>")
  } else {
    trials <- as.integer(words[4])
    model <- C50::C5.0(table[-out, -ncol(table)], table$label[-out], trials, rules = trials == 1)
    rules <- sum(grepl("^Rule ", strsplit(model$output, "\n")[[1]]))
    size <- if (trials == 1) rules else sum(model$size, na.rm = TRUE)
  }
  labels <- paste(predict(model, table[out, ], type = "class"), collapse = ",")
  cat('{"size":', size, ', "labels": [', labels, "]}\n")
}
"""


def run(command: list[Any], folds: Folds) -> Results:
    lines = "".join(" ".join(map(str, fold)) + "\n" for fold in folds)
    output = subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in output.stdout.splitlines()]


def riddle(arff: Path, folds: Folds, algorithm: str, *options: str) -> Results:
    return run([BUILD / "table_learner", arff, algorithm, *options], folds)


def weka(arff: Path, folds: Folds, classifier: str) -> Results:
    classes = BUILD / "weka"
    source = BENCH / "WekaOracle.java"
    compiled = classes / "WekaOracle.class"
    if not compiled.exists() or compiled.stat().st_mtime < source.stat().st_mtime:
        lint = ["-Xlint:all,-path", "-Werror"]
        subprocess.run(
            ["javac", *lint, "-cp", WEKA_JAR, "-d", str(classes), str(source)], check=True
        )
    name = f"weka.classifiers.{classifier}"
    return run(["java", "-cp", f"{WEKA_JAR}:{classes}", "WekaOracle", arff, name], folds)


def has_r_package(name: str) -> bool:
    if shutil.which("Rscript") is None:
        return False
    return (
        subprocess.run(["Rscript", "-e", f"library({name})"], capture_output=True).returncode == 0
    )


def r_package(table: Table, arff: Path, folds: Folds, package: str, trials: int = 1) -> Results:
    program = arff.with_suffix(".R")
    program.write_text(R_PROGRAM)
    kinds = ",".join(map(str, table.categories))
    return run(["Rscript", program, arff, package, kinds, str(trials)], folds)

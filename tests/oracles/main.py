"""Runs `gates check --fix` on generated files. What other programs then make of them must differ by
the dead names alone.

Usage: main.py GATES CASES [SEED]. Needs bash, helm, kustomize, systemd-analyze and PyYAML.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from oracles import ORACLES
from settings import DEAD, Data, settings, without_dead
from shapes import SHAPES, Files, Shape

# The cases of one run see each other's files, so those with layers or variables get a run each.
BATCH = 100
ALONE = {"helm_lookup", "helm_values", "sliced_array", "json_patch", "merge_patch", "variable", "unit_environment"}


def generate(shape: Shape, seed: str) -> Files:
    random = Random(seed)
    files = shape.write(random, settings(random))
    is_from_windows = shape.oracle != "bash" and random.random() < 0.1
    return {name: text.replace("\n", "\r\n") if is_from_windows else text for name, text in files.items()}


def write(folder: Path, files: Files) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def fault(old: Files, new: Files, before: Data, after: Data) -> str | None:
    def count(pattern: str, files: Files) -> Counter[str]:
        return Counter(re.findall(pattern, "".join(files.values())))
    if "error: " in str(before):
        return f"the generator's file is refused: {before}"
    if without_dead(before) != without_dead(after):
        return f"it went from\n{before}\nto\n{after}"
    if count(r"# note \w+", old) != count(r"# note \w+", new):
        return "a comment is lost"
    if count("|".join(DEAD), old) == count("|".join(DEAD), new):
        return "no dead name went"
    return None


def try_batch(gates: str, shape: Shape, seeds: list[str]) -> tuple[int, int]:
    """How many of the cases were edited, and how many wrongly."""
    with tempfile.TemporaryDirectory() as scratch:
        cases = [generate(shape, seed) for seed in seeds]
        folders = [write(Path(scratch, "fixed", str(number)), files) for number, files in enumerate(cases)]
        for root in folders if shape.name in ALONE else [Path(scratch, "fixed")]:
            command = [gates, "--db", f"{scratch}/none.db", "check", ".", "--from", "1.32", "--to", "1.33", "--fix"]
            done = subprocess.run(command, cwd=root, capture_output=True, text=True)
            assert done.returncode in (0, 1), done.stderr
        fixed = [{name: (folder / name).read_bytes().decode() for name in files} for folder, files in zip(folders, cases)]
        edited = [number for number in range(len(cases)) if fixed[number] != cases[number]]
        if not edited:
            return 0, 0
        befores = ORACLES[shape.oracle]([write(Path(scratch, "old", str(it)), cases[it]) for it in edited])
        afters = ORACLES[shape.oracle]([folders[number] for number in edited])
    wrong = 0
    for number, before, after in zip(edited, befores, afters, strict=True):
        if found := fault(cases[number], fixed[number], before, after):
            wrong += 1
            print(f"{seeds[number]}: {found}", *cases[number].values(), "became", *fixed[number].values(), sep="\n")
    return len(edited), wrong


def main(gates: str, cases: str, seed: str = "0") -> bool:
    each = -(-int(cases) // len(SHAPES))
    passed, all_edited, all_wrong = True, 0, 0
    for shape in SHAPES:
        seeds = [f"{seed}/{shape.name}/{number}" for number in range(each)]
        results = [try_batch(gates, shape, seeds[start:start + BATCH]) for start in range(0, each, BATCH)]
        edited, wrong = map(sum, zip(*results))
        print(f"{shape.name}: {edited} of {each} edited, {wrong} wrongly", flush=True)
        passed &= wrong == 0 and (edited > 0) == shape.is_editable
        all_edited, all_wrong = all_edited + edited, all_wrong + wrong
    print(f"{all_edited} of {each * len(SHAPES)} edited, {all_wrong} wrongly")
    return passed


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))

"""Times MPE, mutual information, sampling and EM beside pyAgrum.

    python scripts/beside-pyagrum.py CREDENCE FOLDER

FOLDER holds the bnlearn networks as NAME.bif.gz. credence is timed as a whole
process. pyAgrum is timed inside Python, from loading the network, at the better
of one and two threads. Its mpe() ends in "Empty tensor" for most of these cases
(version 2.3.2); the time until then is counted. Its EM stops after at most ten
steps, while credence's runs until it has converged.
"""
import contextlib
import csv
import gzip
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pyagrum as gum

NETWORKS = ["alarm", "insurance", "hepar2", "win95pts", "andes"]
EM_STEPS = 10


def fastest(job: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def compare(title: str, peer: Callable[[], object], *args: object) -> None:
    theirs = []
    for threads in (1, 2):
        gum.setNumberOfThreads(threads)
        theirs.append(fastest(peer, 1))
    ours = fastest(lambda: subprocess.run([sys.argv[1], *map(str, args)], capture_output=True, check=True), 5)
    print(f"{title:34}{min(theirs):10.3f}{ours:10.4f}{min(theirs) / ours:8.1f}", flush=True)


def write_rows(path: Path, rows: list[list[str]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def sampled(net: Path, count: int, missing: float, blank: str) -> list[list[str]]:
    """A header and generated cases, with a share of the cells blanked."""
    text = subprocess.run([sys.argv[1], "sample", net, "-n", str(count)], capture_output=True, text=True, check=True).stdout
    header, *rows = csv.reader(text.splitlines())
    rng = random.Random(1)
    return [header] + [[blank if rng.random() < missing else cell for cell in row] for row in rows]


def questions(net: Path) -> None:
    header, *rows = sampled(net, 100, 0.9, "")
    rows = [row for row in rows if any(row)]
    table = net.with_suffix(".csv")
    write_rows(table, [header, *rows])

    def mpe() -> None:
        inference = gum.LazyPropagation(gum.loadBN(str(net)))
        for row in rows:
            inference.setEvidence({node: state for node, state in zip(header, row) if state})
            with contextlib.suppress(gum.FatalError):
                inference.mpe()

    def information() -> None:
        inference = gum.LazyPropagation(gum.loadBN(str(net)))
        for node in header[:-1]:
            gum.InformationTheory(inference, [node], [header[-1]]).mutualInformationXY()

    compare(f"MPE, {net.stem}, {len(rows)} cases", mpe, "infer", net, "--mpe", "--cases", table, "--format", "json")
    compare(f"information, {net.stem}", information, "explain", net, "--target", header[-1], "--format", "json")


def sampling_and_em(net: Path) -> None:
    table = net.with_suffix(".csv")

    def sample() -> None:
        network = gum.loadBN(str(net))  # the generator does not keep it alive
        generator = gum.BNDatabaseGenerator(network)
        generator.drawSamples(100_000)
        generator.toCSV(str(table))

    def em() -> None:
        network = gum.loadBN(str(net))
        learner = gum.BNLearner(str(table), network, ["?"])
        learner.useSmoothingPrior(1)
        learner.useEM(1e-4)
        learner.EMsetMaxIter(EM_STEPS)
        learner.learnParameters(network.dag())

    compare("sampling, alarm, 100,000 rows", sample, "sample", net, "-n", 100_000, "-o", table)
    write_rows(table, sampled(net, 10_000, 0.2, "?"))
    compare("EM, alarm, 10,000 rows", em, "learn", net, table, "--folds", 0)


def main() -> None:
    print(f"{'':34}{'pyAgrum':>10}{'credence':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in NETWORKS:
            net = Path(scratch) / f"{name}.bif"
            net.write_bytes(gzip.decompress((Path(sys.argv[2]) / f"{name}.bif.gz").read_bytes()))
            questions(net)
        sampling_and_em(Path(scratch) / "alarm.bif")


if __name__ == "__main__":
    main()

"""Times `taskwalk --help` as a whole process, against a Python that does nothing."""

import shutil
import statistics
import subprocess
import sys
import sysconfig
import time

ROUNDS = 30
TARGET_SECONDS = 0.3


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    taskwalk = shutil.which("taskwalk", path=sysconfig.get_path("scripts"))
    if not taskwalk:
        sys.exit(f"taskwalk is not installed for {sys.executable}. Run: make bench")
    commands = [[sys.executable, "-c", "pass"], [taskwalk, "--help"]]

    # Taking turns gives both the same share of whatever else the machine is doing.
    # The first round only fills the disk and bytecode caches.
    rounds = [[seconds(command) for command in commands] for _ in range(ROUNDS + 1)][1:]
    bare, ours = (statistics.median(times) for times in zip(*rounds, strict=True))

    verdict = "within" if ours < TARGET_SECONDS else "OVER"
    print(f"Start-up, median of {ROUNDS} runs each")
    print(f"  python -c pass   {bare * 1000:6.1f} ms")
    print(f"  taskwalk --help  {ours * 1000:6.1f} ms  ({verdict} the {TARGET_SECONDS} s target)")
    print(f"  ratio            {ours / bare:6.1f}")


if __name__ == "__main__":
    main()

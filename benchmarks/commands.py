"""What a whole command costs."""

import os
import subprocess
import sys
import tempfile
import time


def command_cost(*arguments: str, exit_code: int = 0) -> tuple[float, float]:
    """Seconds by the clock, and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "housesim", *arguments], cwd=folder, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != exit_code:
            sys.exit(f"housesim {' '.join(arguments)} failed")
        return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)

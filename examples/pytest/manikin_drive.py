"""Drives a device from Python, through `manikin drive`. Copy this file beside your tests."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

Answer = dict[str, Any]


class Device:
    """One run from power-on. Each method raises AssertionError unless all is well."""

    def __init__(self, device_file: Path, name: str, out: Path) -> None:
        program = os.environ.get("MANIKIN", "manikin")
        self._process = subprocess.Popen(
            [program, "drive", str(device_file), "--name", name, "--out", str(out)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def step(self, step: dict[str, Any]) -> Answer:
        """Carries out one step, written as in a scenario."""
        assert self._process.stdin and self._process.stdout
        print(json.dumps(step, ensure_ascii=False), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        assert line, f"manikin ended with {self._process.wait()}; see its stderr"
        answer: Answer = json.loads(line)
        assert answer["outcome"] in ("pass", "done"), f"{answer['outcome']}: {answer['reasons']}"
        return answer

    def read(self, signal: str) -> Any:
        """The signal's present value, or None if it is missing."""
        return self.step({"read": signal})["signals"][signal]

    def finish(self) -> Answer:
        """Ends the run. Only now is it known whether every step and check was really tested."""
        line, _ = self._process.communicate()
        code = self._process.returncode
        assert code == 0, f"manikin exited with {code}: {line}"
        result: Answer = json.loads(line)
        return result

    def __enter__(self) -> "Device":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        """After an exception the run is still recorded, but its verdict does not hide the cause."""
        if self._process.returncode is not None:
            return
        if kind is None:
            self.finish()
        else:
            self._process.communicate()

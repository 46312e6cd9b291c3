"""The reference pump obeys only commands with a right HMAC, which these tests compute as they go.

From a built checkout:  MANIKIN=build/manikin pytest-3 examples/pytest
"""

import hmac
from collections.abc import Iterator
from pathlib import Path

import pytest

from manikin_drive import Device

DEVICE_FILE = Path(__file__).resolve().parents[2] / "scenarios/infusion-pump/connected.yaml"
KEY = b"example key for commands"
POWER_ON_DATE = 1735689600  # `date` in the device file


def order(pump: Device, number: int, words: str, key: bytes = KEY) -> str:
    """Sends a command that expires a minute from the pump's now, and returns the reply."""
    body = f"{number} {POWER_ON_DATE + int(pump.read('time')) + 60} {words}"
    tag = hmac.new(key, body.encode(), "sha256").hexdigest()[:32]
    pump.step({"send": f"{len(body)} {body} {tag}\n", "to": "link"})
    answer = pump.step({"receive": r"(\w.*?)\r?\n", "from": "link", "within": "200ms"})
    return str(answer["groups"][0])


@pytest.fixture
def pump(request: pytest.FixtureRequest) -> Iterator[Device]:
    name = request.node.name
    with Device(DEVICE_FILE, name, Path("manikin-out") / name) as device:
        device.step({"scenario": {"covers": ["REQ-20"], "checks": [{"never": "alarm_led"}]}})
        device.step({"receive": "DATE set", "from": "console", "within": "3s"})
        device.step({"connect": "tcp/4000", "peer": "server", "as": "link"})
        yield device


def test_a_signed_order_starts_the_pump(pump: Device) -> None:
    assert order(pump, 1, "infuse 360 5") == "OK"
    pump.step({"wait": "500ms"})
    assert pump.read("motor.rate") == pytest.approx(360, rel=0.01)
    assert order(pump, 2, "stop") == "OK"
    pump.step({"expect": "motor.rate == 0", "within": "200ms"})


def test_an_order_under_another_key_is_refused(pump: Device) -> None:
    assert order(pump, 1, "infuse 360 5", key=b"a guess").startswith("REFUSED")
    pump.step({"keep": "motor.volume == 0", "for": "500ms"})

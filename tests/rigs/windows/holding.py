"""Files that the engine or an exporter holds open."""

from __future__ import annotations

import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from machine import Machine, contents, held, refusal, started, vatkit
from play_corpus import require


class Rebake:
    """A good bake, and the command that replaces its files."""

    def __init__(self, machine: Machine, name: str) -> None:
        self.out, self.cache = machine.d / name / "out", f"D:/{name}/a.abc"
        self.texture, self.manifest = f"D:/{name}/out/tex/a_pos.exr", f"D:/{name}/out/a.bake.json"
        machine.save(machine.d / name / "a.abc")
        first = ("bake", self.cache, "--out", f"D:/{name}/out", "--precision", "half", "--tolerance", "1m")
        vatkit(*first)
        self.good, self.command = contents(self.out), (*first, "--frames", "1-6")

    @contextmanager
    def waiting(self) -> Iterator[subprocess.Popen[str]]:
        """Yields once the new manifest is staged, which is the last step before files are replaced."""
        staging = self.out / ".vatkit-state/staging"
        with started(*self.command) as bake:
            while not any(b"format_version" in file.read_bytes() for file in staging.glob("*.new")):
                require(bake.poll() is None, "it ended before publishing")
                time.sleep(0.05)
            time.sleep(0.5)
            require(bake.poll() is None and contents(self.out) == self.good, "it did not wait with the last bake whole")
            yield bake

    def is_refused(self, path: str, purpose: str) -> str:
        with held(path, purpose):
            message = refusal(*self.command)
            require(path.rpartition("/")[2] in message and "another program has it open" in message, message)
        require(contents(self.out) == self.good, "the last good bake changed")
        vatkit(*self.command)
        return message.splitlines()[0]


def a_texture_held_briefly_is_replaced(machine: Machine) -> str:
    rebake = Rebake(machine, "briefly")
    with ExitStack() as holder:
        holder.enter_context(held(rebake.texture, "read"))
        with rebake.waiting() as bake:
            holder.close()
            require(bake.wait() == 0, bake.communicate())
    require(contents(rebake.out)["tex/a_pos.exr"] != rebake.good["tex/a_pos.exr"], "the texture is the old one")
    vatkit("verify", rebake.manifest)
    return "verified"


def a_wait_can_be_cancelled(machine: Machine) -> str:
    rebake = Rebake(machine, "cancelled")
    with held(rebake.texture, "read"), rebake.waiting() as bake:
        bake.send_signal(signal.SIGINT)
        message = bake.communicate()[1]
    require("cancelled" in message and contents(rebake.out) == rebake.good, message)
    return "nothing changed"


def a_cache_held_briefly_is_baked(machine: Machine) -> str:
    machine.save(machine.d / "exporting/a.abc")
    with ExitStack() as holder:
        holder.enter_context(held("D:/exporting/a.abc", "write"))
        with started("bake", "D:/exporting/a.abc", "--out", "D:/exporting/out") as bake:
            time.sleep(2)
            machine.save(machine.d / "exporting/a.abc", "sparks")
            holder.close()
            summary = bake.communicate()
    require(bake.returncode == 0 and "sprite" in summary[0], summary)
    return "as the exporter left it"


def a_texture_held_for_good_is_named(machine: Machine) -> str:
    rebake = Rebake(machine, "texture")
    return rebake.is_refused(rebake.texture, "read")


def the_last_file_held_for_good_is_named(machine: Machine) -> str:
    rebake = Rebake(machine, "manifest")
    return rebake.is_refused(rebake.manifest, "read")


def a_cache_held_for_good_is_named(machine: Machine) -> str:
    rebake = Rebake(machine, "cache")
    return rebake.is_refused(rebake.cache, "write")


CHECKS = [
    a_texture_held_for_good_is_named,
    the_last_file_held_for_good_is_named,
    a_cache_held_for_good_is_named,
    a_texture_held_briefly_is_replaced,
    a_wait_can_be_cancelled,
    a_cache_held_briefly_is_baked,
]

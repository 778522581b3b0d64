"""Works Blender's real window with a real mouse and keyboard, on a virtual screen."""

import json
import os
import subprocess
import time
from pathlib import Path

PATIENCE = 180  # seconds; the screen is drawn in software


class Window:
    def __init__(self, blender, folder, environment, size=(1500, 1000)):
        self.folder, self.log = folder, folder / "blender.log"
        self._screen = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", f"{size[0]}x{size[1]}x24"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        display = f":{self._screen.stdout.readline().strip()}"
        self._environment = environment | {
            "DISPLAY": display,
            "AIMSTRIDE_MAILBOX": str(folder),
            "PYTHONUNBUFFERED": "1",
        }
        self._environment.pop("WAYLAND_DISPLAY", None)
        self._last_row = 30
        probe = Path(__file__).with_name("probe.py")
        with self.log.open("w") as log:
            self._blender = subprocess.Popen(
                [blender, "--window-geometry", "0", "0", *map(str, size), "--python", str(probe)],
                env=self._environment,
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def close(self):
        self._blender.kill()
        self._screen.terminate()
        self._blender.wait()
        self._screen.communicate()

    def ask(self, code):
        """The value of the last line, evaluated in probe.py."""
        (self.folder / "draft").write_text(code)
        (self.folder / "draft").replace(self.folder / "question")
        answer, deadline = self.folder / "answer", time.monotonic() + PATIENCE
        while not answer.exists():
            assert self._blender.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.005)
        reply = json.loads(answer.read_text())
        answer.unlink()
        assert "error" not in reply, reply["error"]
        return reply["value"]

    def wait_for(self, code, seconds=PATIENCE):
        deadline = time.monotonic() + seconds
        while not (value := self.ask(code)):
            assert time.monotonic() < deadline, f"never true: {code}\n{self.log.read_text()}"
            time.sleep(0.05)
        return value

    def settle(self):
        """Blender handles its events and redraws between two answers."""
        self.ask("None")
        self.ask("None")

    def do(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self._environment, check=True)
        self.settle()

    def point_at_viewport(self):
        left, top, width, height = self.ask("rectangle('WINDOW')")
        self.do("mousemove", left + width // 2, top + height // 2)

    def widen_sidebar(self, pixels):
        left, top, _, _ = self.ask("rectangle('UI')")
        self.do("mousemove", left + 6, top + 15)  # the edge is a little inside the region
        self.do("mousedown", 1)
        for moved in (pixels // 4, pixels // 2, pixels):  # the first move only begins the drag
            self.do("mousemove", left - moved, top + 15)
        self.do("mouseup", 1)

    def press_button(self, call):
        """Click the sidebar button whose Python call contains this text. Hovering is the only way to find one."""
        left, top, width, height = self.ask("rectangle('UI')")
        rows = [*range(top + self._last_row, top + height, 19), *range(top + self._last_row, top, -19)]
        rows.sort(key=lambda y: abs(y - top - self._last_row) * (1 if y > top + self._last_row else 3))
        for scroll in (None, "Next", "Next", "Home", "Next"):
            if scroll:
                self.do("key", scroll)
            for y in rows:
                self.do("mousemove", left + width // 3, y)
                found = self.ask("hovered()")
                if call not in found and call.partition("(")[0] in found:  # its twin is beside it
                    self.do("mousemove", left + width * 2 // 3, y)
                    found = self.ask("hovered()")
                if call in found:
                    self._last_row = y - top
                    self.do("click", 1)
                    return
        raise AssertionError(f"the sidebar has no button for {call}")

    def screenshot(self, name):
        """Set AIMSTRIDE_SCREENSHOTS to a folder to keep them."""
        path = Path(os.environ.get("AIMSTRIDE_SCREENSHOTS", self.folder), f"{name}.png")
        path.parent.mkdir(parents=True, exist_ok=True)
        self.settle()
        subprocess.run(["import", "-window", "root", str(path)], env=self._environment, check=True)
        return path

"""Takes the pictures of the preview in docs/pictures.

usage: pictures.py VATKIT SHARED
"""

from __future__ import annotations

import io
import sys
from pathlib import Path

from PIL import Image
from run import open_studio
from using import drag

PICTURES = Path(__file__).resolve().parents[3] / "docs/pictures"
SHOTS = {"preview": (["wall.abc"], 12, "pieces"), "preview-error": (["flag.abc", "--precision", "8bit"], 21, "error")}

with open_studio(*sys.argv[1:]) as studio:
    for name, (bake, frame, view) in SHOTS.items():
        with studio.show(studio.bake(*bake)[0], viewport={"width": 1200, "height": 700}) as tab:
            tab.go(frame, view)
            if view == "pieces":
                drag(tab, 85, -60, "right")
                tab.page.mouse.wheel(0, -130)
            tab.settle()
            Image.open(io.BytesIO(tab.page.screenshot())).save(PICTURES / f"{name}.png", optimize=True)

"""The program in docs/live.md, with the real tracker and counter."""

import re
from pathlib import Path

import numpy as np

from pedlab.commands.drawing import video_writer

PAGE = Path(__file__).parents[3] / "docs/live.md"


def street(step):
    """Two people cross the middle to the right, one crosses to the left, and one stands still."""
    image = np.zeros((480, 640, 3), np.uint8)
    for left, top in (180 + 6 * step, 10), (70 + 7 * step, 10), (400 - 6 * step, 250), (540, 250):
        image[top : top + 170, left : left + 70, 0] = 255
    return image


def test_the_program_in_the_docs_counts_who_crosses(detector, serve, tmp_path, capsys):
    with video_writer(tmp_path / "street.mp4", 25, street(0)) as write:
        for step in range(40):
            if step % 5 < 3:  # as if the others were dropped
                write(step / 25, street(step))
    server = serve("http", lambda visit: visit.answer(body=(tmp_path / "street.mp4").read_bytes()))
    (program,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    exec(re.sub(r'rtsp://[^"]+', server.address, program), {})
    assert capsys.readouterr().out.endswith("frame 24: 2 went right, 1 went left\n")

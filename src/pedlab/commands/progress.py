"""How far `pedlab detect` has come."""

import sys


class Progress:
    """A bar of images on standard error. One that is not shown costs no import."""

    def __init__(self, total: int, shown: bool) -> None:
        self._bar = None
        if shown:
            from tqdm import tqdm

            self._bar = tqdm(total=total, unit="image")

    def advance(self) -> None:
        if self._bar is not None:
            self._bar.update()

    def extend(self, images: int) -> None:
        if self._bar is not None:
            self._bar.total += images

    def say(self, message: str) -> None:
        (print if self._bar is None else self._bar.write)(f"pedlab: {message}", file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

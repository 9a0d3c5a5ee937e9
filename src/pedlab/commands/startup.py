"""The start of a command: quick where it can be, and explained where it cannot."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """What is made inside lasts until exit. Searching it for garbage is a third of a short run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def announcing_compilation(say: Callable[[str], None]) -> Iterator[None]:
    """Say once that kernels are being compiled, if any inside is not on disk yet."""
    from numba.core.event import Event, Listener, install_listener  # slow to import

    class Announcer(Listener):
        said = False

        def on_start(self, event: Event) -> None:
            if not self.said:
                self.said = True
                say("compiling the detector for this processor, which takes a few seconds once")

        def on_end(self, event: Event) -> None:
            pass

    with install_listener("numba:compile", Announcer()):
        yield

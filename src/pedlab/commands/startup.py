"""The start of a command: quick where it can be, and explained where it cannot."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from subprocess import DEVNULL, Popen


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
def announcing_compilation(
    say: Callable[[str], None], reviewing: str | None = None
) -> Iterator[None]:
    """Say once that kernels are being compiled, if any inside is not on disk yet.

    A second process then compiles the review of the model `reviewing`, while this one is busy with
    the scan. Threads would not do, since Numba compiles under one lock.
    """
    from numba.core.event import Event, Listener, install_listener  # slow to import

    class Announcer(Listener):
        said = False

        def on_start(self, event: Event) -> None:
            if not self.said:
                self.said = True
                say("compiling the detector for this processor, which takes a few seconds once")
                if reviewing:
                    stack.enter_context(_meanwhile("pedlab.commands.compile_review", reviewing))

        def on_end(self, event: Event) -> None:
            pass

    with ExitStack() as stack, install_listener("numba:compile", Announcer()):
        yield


@contextmanager
def _meanwhile(module: str, argument: str) -> Iterator[None]:
    """Run a module in silence, for no longer than the block. Nothing depends on its success."""
    command = [sys.executable, "-P", "-m", module, argument]  # -P: not from the working folder
    with Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()

"""The signals that ask any of the service's commands to stop."""

import signal
from collections.abc import Callable
from types import FrameType


def on_stop_signals(handler: Callable[[int, FrameType | None], object]) -> None:
    """Call the handler on Ctrl-C, on SIGTERM, and on a hang-up that `nohup` has not masked."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    for number in numbers:
        signal.signal(number, handler)

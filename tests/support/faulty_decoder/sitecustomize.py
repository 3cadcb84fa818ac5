"""On a test server's path, this makes the decoder misbehave according to an image's width.

It does so in every process, so a file that is decoded in the web process ends or stalls that.
"""

import os
import signal
import time
from pathlib import Path

CRASHES_WHEN_OPENED, CRASHES, HANGS, IS_COUNTED = 201, 202, 203, 1000

if "DECODER_NOTES" in os.environ:
    from PIL import Image

    from core.intake.images import ImagePages

    real_open = Image.open

    def crash_or_open(*arguments, **options):
        image = real_open(*arguments, **options)
        if image.width == CRASHES_WHEN_OPENED:
            os.kill(os.getpid(), signal.SIGKILL)
        return image

    def faulty(decode):
        def decode_or_fail(pages, number, *arguments):
            width = pages.stored_size(number)[0]
            with Path(os.environ["DECODER_NOTES"]).open("a") as notes:
                print(width, os.getpid(), file=notes)
            if width == CRASHES:
                os.kill(os.getpid(), signal.SIGKILL)
            if width == HANGS:
                time.sleep(600)
            return decode(pages, number, *arguments)

        return decode_or_fail

    Image.open = crash_or_open
    ImagePages.render, ImagePages.pixels = faulty(ImagePages.render), faulty(ImagePages.pixels)

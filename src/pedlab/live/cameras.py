"""How FFmpeg opens a camera on each system."""

import sys

from av.device import enumerate_input_devices

from pedlab.core.errors import PedlabError


def find_camera(camera: str) -> tuple[str, str, dict[str, str]]:
    """FFmpeg's name, format and options for a camera's number, or on Linux its device file."""
    options = {"fflags": "+nonblock"}  # or a camera that hangs would never time out
    system: str = sys.platform
    if system == "darwin":  # whose cameras refuse FFmpeg's default of 29.97
        return f"{camera}:none", "avfoundation", options | {"framerate": "30"}
    if system == "win32":
        cameras = [each for each in enumerate_input_devices("dshow") if "video" in each.media_types]
        if int(camera) >= len(cameras):
            raise PedlabError(f"cameras count from 0, and this computer has {len(cameras)}")
        return f"video={cameras[int(camera)].name}", "dshow", options
    return f"/dev/video{camera}" if camera.isdecimal() else camera, "v4l2", options

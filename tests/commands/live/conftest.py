"""Video in which frame n shows a red box at x = 2n, and servers for it on the loopback address."""

import base64
import hashlib
import os
import re
import ssl
import struct
import subprocess
import threading
from contextlib import suppress
from fractions import Fraction
from io import BytesIO
from shutil import which
from socketserver import StreamRequestHandler, ThreadingTCPServer
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest
from PIL import Image

import pedlab
from pedlab.features.acf import Acf
from pedlab.live import stream

PATIENCE = 60  # seconds, after which a test that would hang fails


class Film:
    """The frames of the given numbers, in several encodings."""

    def __init__(self, numbers):
        self.pictures = [np.zeros((96, 128, 3), np.uint8) for _ in numbers]
        for number, picture in zip(numbers, self.pictures, strict=True):
            picture[32:80, 2 * number : 2 * number + 16] = 255, 96, 96

    @staticmethod
    def number(pixels):
        return round(np.argmax(pixels[56, :, 0] > 128) / 2)

    def file(self, layout, codec="h264", fps=25, padding=0, **options):
        """`padding` bytes after each frame make the file outgrow FFmpeg's buffers."""
        with av.open(file := BytesIO(), "w", layout, container_options=options) as container:
            tuning = {"tune": "zerolatency"} if codec == "h264" else {}
            video = container.add_stream(codec, fps, tuning | {"g": "10"})
            encoder = video.codec_context
            encoder.height, encoder.width, encoder.thread_count = 96, 128, 1  # and so one slice
            for number, picture in enumerate(self.pictures):
                frame = av.VideoFrame.from_ndarray(picture, "rgb24")
                frame.pts, frame.time_base = number, 1 / Fraction(fps)
                for packet in video.encode(frame):
                    padded = av.Packet(bytes(packet) + bytes(padding))
                    for field in ("stream", "pts", "dts", "time_base", "is_keyframe"):
                        setattr(padded, field, getattr(packet, field))
                    container.mux(padded)
        return file.getvalue()

    def mjpeg(self):
        parts = []
        for picture in self.pictures:
            Image.fromarray(picture).save(jpeg := BytesIO(), "JPEG")
            head = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
            parts.append(head % jpeg.tell() + jpeg.getvalue() + b"\r\n")
        return b"".join(parts)

    def rtp(self):
        """H.264 as RFC 6184 packs it, a unit a packet, framed for RTSP's own connection."""
        packets, frame = [], 0
        for sequence, unit in enumerate(re.split(b"\0?\0\0\1", self.file("h264"))[1:]):
            picture = unit[0] % 32 in (1, 5)
            packet = struct.pack(">BBHII", 0x80, 96 + 128 * picture, sequence, 3600 * frame, 1)
            packets.append(struct.pack(">cBH", b"$", 0, len(packet + unit)) + packet + unit)
            frame += picture
        return b"".join(packets)


class Visit(StreamRequestHandler):
    """One connection. Each request that gets in is answered by the server's next reply."""

    def handle(self):
        with suppress(OSError):
            while self.read_request():
                if not self.is_allowed():
                    self.server.refusals += 1
                    self.answer("401 Unauthorized", {"WWW-Authenticate": self.challenge}, b"")
                elif not self.serve():
                    return

    def read_request(self):
        while self.rfile.peek(1)[:1] == b"$":  # an RTSP client's report
            self.rfile.read(int.from_bytes(self.rfile.read(4)[2:]))
        lines = list(iter(lambda: self.rfile.readline().decode().strip(), ""))
        if lines:
            self.method, self.path, self.protocol = lines[0].split()
            self.headers = dict(line.split(": ", 1) for line in lines[1:])
            self.server.requests.append((self.method, self.path))
        return bool(lines)

    def answer(self, status="200 OK", headers=(), body=None):
        headers = dict(headers) | ({} if body is None else {"Content-Length": len(body)})
        headers |= {"CSeq": self.headers["CSeq"]} if "CSeq" in self.headers else {}
        lines = [f"{self.protocol} {status}", *(f"{k}: {v}" for k, v in headers.items()), "", ""]
        self.send("\r\n".join(lines).encode() + (body or b""))

    def send(self, data):
        self.wfile.write(data)

    def reply(self):
        replies = self.server.replies
        (replies.pop(0) if len(replies) > 1 else replies[0])(self)

    def stall(self):
        """Send nothing more, until the client hangs up."""
        while self.read_request():
            pass


class HttpVisit(Visit):
    challenge = 'Basic realm="camera"'

    def is_allowed(self):
        token = base64.b64encode(f"admin:{self.server.password}".encode()).decode()
        return not self.server.password or self.headers.get("Authorization") == f"Basic {token}"

    def serve(self):
        self.reply()

    def play(self, film):
        self.answer(headers={"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
        self.send(film.mjpeg())


class RtspVisit(Visit):
    challenge = 'Digest realm="camera", nonce="1234"'

    def is_allowed(self):
        def md5(*parts):
            return hashlib.md5(":".join(parts).encode()).hexdigest()

        if not self.server.password:
            return True
        secret = md5("admin", "camera", self.server.password)
        proof = md5(secret, "1234", md5(self.method, self.path))
        return f'response="{proof}"' in self.headers.get("Authorization", "")

    def serve(self):
        if self.method == "DESCRIBE":
            lines = "v=0", "s=camera", "t=0 0", "m=video 0 RTP/AVP 96", "a=rtpmap:96 H264/90000"
            self.answer(body="\r\n".join([*lines, ""]).encode())
        elif self.method == "SETUP":
            self.answer(headers={"Session": 1, "Transport": "RTP/AVP/TCP;interleaved=0-1"})
        else:
            self.answer()
        return self.method != "PLAY" or self.reply()

    def play(self, film):
        self.send(film.rtp())


@pytest.fixture
def serve():
    """Start a server whose last reply repeats. `address` includes any password."""
    servers = []

    def start(scheme, *replies, password="", certificate=None):
        server = ThreadingTCPServer(("127.0.0.1", 0), RtspVisit if "rtsp" in scheme else HttpVisit)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.daemon_threads = True
        server.replies, server.password = [*replies], password
        server.requests, server.refusals = [], 0
        server.name = f"{scheme}://127.0.0.1:{server.server_address[1]}/gate"
        server.address = server.name.replace("//", f"//admin:{password}@" if password else "//")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """Self-signed, with its key in the same file."""
    if not which("openssl"):
        pytest.skip("needs openssl")
    path = tmp_path_factory.mktemp("tls") / "camera.pem"
    line = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    names = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*f"{line} {names}".split(), "-keyout", path, "-out", path], check=True)
    return path


@pytest.fixture
def film():
    return Film


@pytest.fixture
def wait():
    def for_event(event):
        assert event.wait(PATIENCE)

    return for_event


@pytest.fixture
def pipe(monkeypatch):
    """Make standard input a pipe that carries these bytes."""
    ends = []

    def fill(data):
        def write():
            with suppress(BrokenPipeError), os.fdopen(writer, "wb") as file:
                file.write(data)

        reader, writer = os.pipe()
        ends.append(os.fdopen(reader))
        monkeypatch.setattr("sys.stdin", ends[-1])
        threading.Thread(target=write, daemon=True).start()

    yield fill
    for end in ends:
        end.close()


@pytest.fixture
def detector(monkeypatch):
    """It boxes whatever is red."""

    def detect(image, min_height=None):
        boxes = cv2.connectedComponentsWithStats(np.uint8(image[..., 0] > 128))[2][1:, :4]
        rows = [(*box, 5, 0.9) for box in boxes]
        return np.rec.fromarrays(np.transpose(rows), names="x,y,w,h,score,probability")

    detector = SimpleNamespace(detect=detect, calibrator=object(), features=Acf(), review=None)
    monkeypatch.setattr(pedlab, "load_detector", lambda *_: detector)
    return detector


@pytest.fixture(autouse=True)
def direct_and_quick(monkeypatch):
    monkeypatch.delenv("http_proxy", raising=False)
    monkeypatch.delenv("https_proxy", raising=False)
    monkeypatch.setattr(stream, "FIRST_PAUSE", 0.001)

"""A private S3 server on loopback: SeaweedFS."""

import json
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.needs import program
from tests.support.services import free_port, listening, until

BUCKET = "scans"
KEY, SECRET = "akhbar-test", "akhbar-test-secret"


@contextmanager
def running():
    """Yield the variables with which a client reaches the server, and nothing else."""
    weed, ports = program("weed"), set()
    while len(ports) < 8:
        ports.add(free_port())
    names = [
        f"{part}.port{kind}"
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    ]
    ports = dict(zip(names, ports, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        credentials = [{"accessKey": KEY, "secretKey": SECRET}]
        identity = {"name": "test", "credentials": credentials, "actions": ["Admin"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = ports | {
            "dir": folder,
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "s3.config": f"{folder}/s3.json",
            "s3.port.iceberg": 0,
            "s3.localSocket": f"{folder}/s3.sock",
            "filer.localSocket": f"{folder}/filer.sock",
            "master.telemetry": "false",
            "master.electionTimeout": "1s",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 20,
            "volume.minFreeSpace": "64MiB",
        }
        command = [weed, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
        process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        try:
            until(lambda: listening(ports["s3.port"]) and _has_bucket(ports["filer.port"]))
            yield {
                "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
                "AWS_ACCESS_KEY_ID": KEY,
                "AWS_SECRET_ACCESS_KEY": SECRET,
                "AWS_REGION": "us-east-1",
            }
        finally:
            process.kill()
            process.wait()


def _has_bucket(filer_port):
    """Write a file into the bucket, which makes it and shows that the server takes writes."""
    with suppress(httpx.HTTPError):
        address = f"http://127.0.0.1:{filer_port}/buckets/{BUCKET}/ready"
        return httpx.put(address, content=bytes(100_000), trust_env=False, timeout=30).is_success
    return False

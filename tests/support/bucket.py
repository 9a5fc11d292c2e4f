"""A real S3-compatible server, SeaweedFS, on loopback."""

import json
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from urllib.parse import quote

from adapters.files import FilesError, FileStore
from adapters.programs import program

KEY, SECRET = "tester", "a/secret+of-the-test"


def bucket_url(endpoint, prefix="", secret=SECRET):
    return f"s3://{KEY}:{quote(secret, safe='')}@records/{prefix}?endpoint={endpoint}"


@contextmanager
def s3_server(folder):
    """Yields the endpoint of a server that has the bucket `records`."""
    identity = {
        "name": KEY,
        "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    parts = ("master", "volume", "filer", "s3")
    ports = _free_ports([f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")])
    command = [
        *(program("weed", "seaweedfs"), "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
        *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.telemetry=false"),
        *("-master.volumeSizeLimitMB=8", "-master.raftHashicorp", "-volume.minFreeSpace=0"),
        *("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"),
        *(f"-{name}={port}" for name, port in ports.items()),
    ]
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server,
    ):
        try:
            endpoint = f"http://127.0.0.1:{ports['s3.port']}"
            _first_write(endpoint, server)
            yield endpoint
        finally:
            server.kill()


def _free_ports(names):
    with ExitStack() as held:
        probes = {x: held.enter_context(socket.create_server(("127.0.0.1", 0))) for x in names}
        return {name: probe.getsockname()[1] for name, probe in probes.items()}


def _first_write(endpoint, server):
    """It makes the bucket."""
    deadline = time.monotonic() + 90
    while True:
        try:
            return FileStore(bucket_url(endpoint), "probes").put(b"ready")
        except FilesError:
            if server.poll() is not None or time.monotonic() > deadline:
                raise
            time.sleep(0.2)

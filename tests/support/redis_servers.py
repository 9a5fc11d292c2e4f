"""Real Redis servers and sentinels on loopback, set up as an operator might."""

import socket
import subprocess
from contextlib import suppress
from urllib.parse import urlencode

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from adapters.programs import program
from tests.support.service import eventually


class Authority:
    """A private CA, and one certificate from it that serves both servers and clients."""

    def __init__(self, directory, name="IP:127.0.0.1"):
        directory.mkdir()
        self.ca, self.certificate, self.key = (directory / f for f in ("ca", "crt", "key"))
        ca_key = directory / "ca-key"
        _certify("/CN=Test CA", self.ca, ca_key, "-addext", "keyUsage=keyCertSign")
        _certify(
            *("/CN=Test", self.certificate, self.key, "-CA", self.ca, "-CAkey", ca_key),
            *("-addext", f"subjectAltName={name}", "-addext", "basicConstraints=CA:FALSE"),
        )
        self.options = {
            "ssl_ca_certs": str(self.ca),
            "ssl_certfile": str(self.certificate),
            "ssl_keyfile": str(self.key),
        }

    def query(self, **changes):
        return urlencode({k: v for k, v in (self.options | changes).items() if v})


def _certify(subject, certificate, key, *options):
    request = ["openssl", "req", "-x509", "-nodes", "-days", "1", "-subj", subject]
    new_key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-keyout", key]
    subprocess.run(
        [*request, *new_key, "-out", certificate, *options], check=True, capture_output=True
    )


class Server:
    """With `tls`, it listens for TLS alone and demands a client certificate."""

    def __init__(self, directory, *lines, password, tls=None, arguments=(), executable=None):
        directory.mkdir(exist_ok=True)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        listening = [f"port {self.port}"]
        if tls:
            listening = [
                *("port 0", f"tls-port {self.port}", "tls-replication yes"),
                f'tls-ca-cert-file "{tls.ca}"',
                f'tls-cert-file "{tls.certificate}"',
                f'tls-key-file "{tls.key}"',
            ]
        configuration = ["bind 127.0.0.1", f'requirepass "{password}"', *listening, *lines]
        (directory / "redis.conf").write_text("\n".join([*configuration, "logfile redis.log"]))
        executable = executable or program("redis-server", "redis-server>=7")
        command = [executable, "redis.conf", *arguments]
        self.process = subprocess.Popen(command, cwd=directory)
        self.client = Redis(
            *("127.0.0.1", self.port),
            password=password,
            protocol=2,
            retry=Retry(NoBackoff(), 0),
            **({"ssl": True, **tls.options} if tls else {}),
        )

    def __enter__(self):
        try:
            eventually(self._answers, timeout=20)
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.client.close()
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, "Redis did not start: see its redis.log"
        with suppress(RedisError):
            return self.client.ping()

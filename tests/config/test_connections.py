"""Connections from a proxy, and to Redis over TLS."""

import socketserver
import ssl
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from apps.infra import broker, health
from config import environment
from config.cli import web_server
from tests.support import mock_servers
from tests.support.processes import serving

CADDY_IDLE_SECONDS = 120


def test_an_idle_connection_is_kept_for_longer_than_caddy_keeps_it(monkeypatch):
    monkeypatch.setattr(web_server, "collect_less_often", lambda: None)
    assert web_server.Server(None, None).config.timeout_keep_alive > CADDY_IDLE_SECONDS


@pytest.mark.slow("timeout")
def test_a_connection_outlasts_uvicorns_own_five_seconds(tmp_path):
    with serving(tmp_path) as server, closing(HTTPConnection(server.url.removeprefix("http://"))) as line:
        for pause in (0, 6):
            time.sleep(pause)
            line.request("GET", "/healthz")
            assert b"ok" in line.getresponse().read()


def write_certificate(path, host):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, host)])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    path.write_bytes(
        certificate.public_bytes(pem) + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )


class Eavesdropper(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError), self.server.tls.wrap_socket(self.request, server_side=True) as line:
            self.server.heard += line.recv(1000)


@pytest.mark.parametrize(
    "client", [lambda: broker.send(broker.SEND_PUSH, 1), health.broker], ids=["celery", "our own"]
)
@pytest.mark.parametrize(
    ("host", "is_trusted", "gets_password"),
    [("localhost", True, True), ("localhost", False, False), ("other.invalid", True, False)],
)
def test_rediss_gives_its_password_only_to_the_right_server(
    tmp_path, monkeypatch, settings, client, host, is_trusted, gets_password
):
    write_certificate(certificate := tmp_path / "redis.pem", host)
    with mock_servers.serving(socketserver.TCPServer(("127.0.0.1", 0), Eavesdropper)) as server:
        server.tls, server.heard = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), b""
        server.tls.load_cert_chain(certificate)
        query = f"?ssl_ca_certs={certificate}" if is_trusted else ""
        monkeypatch.setenv("REDIS_URL", f"rediss://:hunter2@localhost:{server.server_address[1]}/0{query}")
        settings.CELERY_BROKER_URL = environment.broker_url()
        client()
    assert (b"hunter2" in server.heard) == gets_password

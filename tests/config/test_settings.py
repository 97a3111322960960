import runpy
import socket
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from config import environment
from tests.support.processes import torikumi

ROOT = Path(__file__).parents[2]
SERVER = {"DATABASE_URL": "postgres://a@127.0.0.1/b"}


@pytest.fixture
def read_settings(monkeypatch, tmp_path):
    def read(variables):
        for name, value in ({"TORIKUMI_DATA_DIR": str(tmp_path)} | variables).items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(str(ROOT / "config" / "settings.py"))

    return read


@pytest.mark.parametrize(
    ("name", "value", "others"),
    [
        ("DATABASE_URL", "mysql://a:hunter2@db/b", {}),
        ("DATABASE_URL", "postgres://a:hunter2/x@db/b", {}),
        ("DATABASE_URL", "postgres://a:12/hunter2@db/b", {}),
        ("DATABASE_URL", "postgres://a:12?hunter2@db/b", {}),
        ("DATABASE_URL", "postgres://a:#hunter2@db/b", {}),
        ("DATABASE_URL", "postgres://a:hunter2@db:port/b", {}),
        ("DATABASE_PASSWORD_FILE", "no-such-file", SERVER),
        ("DATABASE_PASSWORD_FILE", __file__, {}),
        ("REDIS_URL", "127.0.0.1:6379", {}),
        ("REDIS_URL", "redis://:hunter2@redis/first", {}),
        ("EMAIL_URL", "smtp://a:hunter2@", {}),
        ("EMAIL_URL", "imap://a:hunter2@mail", {}),
        ("EMAIL_FROM", "Shop", {"EMAIL_URL": "smtp://mail"}),
        ("TORIKUMI_URL", "https://", {}),
        ("TORIKUMI_URL", "https://example.org/events", {}),
        ("TORIKUMI_URL", "https://a:hunter2@example.org", {}),
        ("TORIKUMI_HOSTS", "https://example.org", {}),
        ("TORIKUMI_HOSTS", "example.org:8000", {}),
        ("TORIKUMI_HSTS_SUBDOMAINS", "maybe", {"TORIKUMI_URL": "https://example.org"}),
        ("TORIKUMI_DATA_DIR", __file__, {}),
        ("TORIKUMI_SIGNUP", "maybe", {}),
        ("TORIKUMI_LOG_FORMAT", "xml", {}),
        ("TORIKUMI_LOG_LEVEL", "loud", {}),
        ("TORIKUMI_WEBHOOK_ALLOW", "yes", {}),
    ],
)
def test_a_wrong_value_is_named_and_not_shown(read_settings, name, value, others):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        read_settings({name: value} | others)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("TORIKUMI_DATADIR", "TORIKUMI_DATA_DIR"),
        ("TORIKUMI_ULR", "TORIKUMI_URL"),
        ("TORIKUMI_HOST", "TORIKUMI_HOSTS"),
        ("TORIKUMI_SIGN_UP", "TORIKUMI_SIGNUP"),
        ("TORIKUMI_DATABASE_URL", "DATABASE_URL"),
    ],
)
def test_a_misspelt_name_is_refused_with_the_right_one(read_settings, given, meant):
    with pytest.raises(ImproperlyConfigured, match=f"{given} .* {meant}"):
        read_settings({given: "x"})


def test_right_values_and_other_programs_variables_pass(read_settings):
    read = read_settings(
        {
            "DATABASE_URL": "postgresql://a:p%2Fw@d@db:5432/b?sslmode=require",
            "REDIS_URL": "redis://redis",
            "EMAIL_URL": "smtp+tls://me@example.org:word@mail",
            "EMAIL_FROM": "店 <a@example.org>",
            "TORIKUMI_URL": "https://[::1]:8443/",
            "TORIKUMI_HOSTS": "a.example, .b.example [::1]",
            "TORIKUMI_PORT": "tcp://10.0.0.1:8000",
            "TORIKUMI_SERVICE_HOST": "10.0.0.1",
        }
    )
    assert read["DATABASES"]["default"]["PASSWORD"] == "p/w@d"
    assert read["LOGGING"]["handlers"]["console"]["formatter"] == "json"
    assert environment.unknown_names() == ["TORIKUMI_PORT", "TORIKUMI_SERVICE_HOST"]


def test_an_emptied_key_file_is_named(read_settings, tmp_path):
    (tmp_path / "secret-key").touch()
    with pytest.raises(ImproperlyConfigured, match="secret-key is empty"):
        read_settings({})


@pytest.mark.slow("process")
@pytest.mark.parametrize("command", [["serve", "--port", 0], ["worker"], ["owner-link"]], ids=lambda c: c[0])
def test_a_database_that_does_not_answer_is_named_in_one_line(tmp_path, command):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        place = f"a:hunter2@127.0.0.1:{closed.getsockname()[1]}"
        variables = {"DATABASE_URL": f"postgres://{place}/b", "REDIS_URL": f"redis://{place}"}
        finished = torikumi(*command, "--data-dir", tmp_path, **variables)
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1)
    assert finished.stderr.startswith("torikumi: DATABASE_URL: ")
    assert "hunter2" not in finished.stderr + finished.stdout

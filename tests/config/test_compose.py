"""The compose file's own commands and settings, with local programs in place of its containers."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import yaml

from config.environment import KNOWN
from scripts.services import find_postgres, find_redis, free_port
from tests.config.owner import Owner
from tests.support.processes import TORIKUMI, running, wait_until
from tests.webhooks.receiver import receiving

ROOT = Path(__file__).parents[2]
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text(encoding="utf-8"))
SERVICES = COMPOSE["services"]


def test_the_stack_has_health_checks_volumes_no_root_and_no_default_secret():
    assert all(service["healthcheck"]["test"][0] == "CMD" for service in SERVICES.values())
    mounted = {volume.split(":")[0] for service in SERVICES.values() for volume in service.get("volumes", [])}
    assert mounted == COMPOSE["volumes"].keys() == {"data", "postgres", "secrets"}
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert ports == ["127.0.0.1:8000:8000"]
    assert re.findall(r"^USER (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["1000"]
    variables = SERVICES["web"]["environment"]
    assert variables.keys() == set(KNOWN) - {"TORIKUMI_DATA_DIR"}
    assert variables["TORIKUMI_SECRET_KEY"] == "${TORIKUMI_SECRET_KEY:-}"
    assert urlsplit(variables["DATABASE_URL"]).password is None
    assert "POSTGRES_PASSWORD" not in SERVICES["postgres"]["environment"]


class Stack:
    """It changes only addresses and paths."""

    def __init__(self, folder, database_url):
        self.folder, self.redis_port, self.postgres_port = folder, free_port(), urlsplit(database_url).port
        self._local = {
            "postgres://torikumi@postgres/torikumi": database_url,
            "redis:6379": f"127.0.0.1:{self.redis_port}",
            "0.0.0.0": "127.0.0.1",
            "localhost": "127.0.0.1",
            "8000": str(free_port()),
            "/secrets/": f"{folder}/",
        }
        given = SERVICES["web"]["environment"]
        self.variables = {name: self.local(value) for name, value in given.items()} | {
            "TORIKUMI_DATA_DIR": str(folder / "data"),
            "TORIKUMI_WEBHOOK_ALLOW": "127.0.0.1",
        }

    def local(self, text):
        text = re.sub(r"\$\{\w+:-(.*?)\}", r"\1", text).replace("$$", "$")
        return re.sub("|".join(map(re.escape, self._local)), lambda found: self._local[found[0]], text)

    def make_password(self):
        service = SERVICES["postgres"]
        shell, option, script = service["entrypoint"]
        variables = {name: self.local(value) for name, value in service["environment"].items()}
        subprocess.run(
            [shell, option, self.local(script.splitlines()[0])], env=os.environ | variables, check=True
        )

    @contextmanager
    def redis(self):
        local = ["--port", str(self.redis_port), "--bind", "127.0.0.1"]
        command = [find_redis(), *SERVICES["redis"]["command"][1:], *local]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as process:
            try:
                wait_until(lambda: self.is_healthy("redis"))
                yield process
            finally:
                process.terminate()

    def start(self, name, ready):
        program, *arguments = map(self.local, SERVICES[name]["command"])
        assert program == "torikumi"
        return running(*arguments, ready=ready, **self.variables)

    def is_healthy(self, name):
        program, *arguments = map(self.local, SERVICES[name]["healthcheck"]["test"][1:])
        command = {
            "python": [sys.executable],
            "torikumi": [TORIKUMI],
            "redis-cli": [find_redis().removesuffix("server") + "cli", "-p", str(self.redis_port)],
            "pg_isready": [find_postgres() / "pg_isready", f"--port={self.postgres_port}"],
        }[program]
        finished = subprocess.run(
            [*command, *arguments], env=os.environ | self.variables, capture_output=True
        )
        return finished.returncode == 0


@pytest.fixture
def stack(tmp_path):
    address = os.environ["TORIKUMI_TEST_DATABASE_URL"]
    with psycopg.connect(address, autocommit=True) as server:
        server.execute("CREATE DATABASE compose")
        yield Stack(tmp_path, f"{address.rpartition('/')[0]}/compose")
        server.execute("DROP DATABASE compose WITH (FORCE)")


@pytest.mark.slow("process")
@pytest.mark.server
def test_its_commands_take_an_empty_database_through_an_event(stack):
    def health():
        answer = owner.session.get(f"{owner.url}/healthz?check=all", timeout=30)
        return answer.status_code, *answer.json().values()

    stack.make_password()
    assert (stack.is_healthy("postgres"), stack.is_healthy("web")) == (True, False)
    with stack.redis() as redis, receiving() as bot, stack.start("web", "Ctrl+C") as web:
        owner = Owner(web.url).move_in(web.link("Create the owner"))
        assert (stack.is_healthy("web"), stack.is_healthy("worker")) == (True, False)
        assert health() == (503, "no worker", "ok", "ok", "down", "ok")
        with stack.start("worker", "ready.") as worker:
            assert stack.is_healthy("worker")
            assert health() == (200, "ok", "ok", "ok", "ok", "ok")
            owner.open_event()
            owner.api("POST", "events/cup/webhooks/", url=bot.url, topics=["standings"])
            bot.answers = [503]
            owner.play()
            owner.see_styles_and_japanese()
            wait_until(lambda: bot.types == ["standings.final"] * 2)
            records = [json.loads(line) for line in worker.output.splitlines()]
            assert any("torikumi.pair_round" in record["message"] for record in records)
        web.process.terminate()
        web.process.wait()
        redis.terminate()
        redis.wait()
        with stack.start("web", "Ctrl+C") as web:
            assert stack.is_healthy("web")
            assert health() == (503, "no broker", "ok", "down", "down", "ok")
            assert json.loads(web.output.splitlines()[0])["message"].startswith("REDIS_URL: ")
            owner.api("POST", "events/cup/webhooks/1/test/")
            wait_until(lambda: "ping" in bot.types)

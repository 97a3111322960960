"""The Celery application. `torikumi worker` runs it."""

from typing import Any

from celery import Celery, bootsteps, signals

from apps.infra import health
from apps.infra.garbage_collector import collect_less_often


class Heartbeat(bootsteps.StartStopStep):
    """Beats only while the worker is connected and taking tasks."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    _timer: Any = None

    def start(self, parent: Any) -> None:
        health.beat()
        self._timer = parent.timer.call_repeatedly(health.BEAT_SECONDS, health.beat)

    def stop(self, parent: Any) -> None:
        if self._timer:
            self._timer.cancel()


@signals.setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """With any receiver here, Celery leaves the handlers of config.logs in place."""


@signals.worker_init.connect
def _prepare_memory(**_: object) -> None:
    collect_less_often()


app = Celery("torikumi")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.steps["consumer"].add(Heartbeat)
app.autodiscover_tasks()

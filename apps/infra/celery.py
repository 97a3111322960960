"""The Celery application. `torikumi worker` runs it."""

from typing import Any

from celery import Celery, bootsteps, signals
from celery.worker.consumer import Consumer

from apps.infra import health
from apps.infra.garbage_collector import collect_less_often


class ReconnectingConsumer(Consumer):
    task_consumer: Any

    def on_connection_error_after_connected(self, exc: Exception) -> None:
        """Kombu would hand back or acknowledge tasks over the discarded connection, and end the worker.

        Redis gives them out again after the visibility timeout, if it still has them. Any may run twice.
        """
        if self.task_consumer:
            channel = self.task_consumer.channel
            channel.do_restore = False
            channel.basic_ack = channel.basic_reject = lambda *_, **__: None
        super().on_connection_error_after_connected(exc)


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
app.conf.worker_consumer = f"{__name__}:{ReconnectingConsumer.__name__}"
app.steps["consumer"].add(Heartbeat)
app.autodiscover_tasks()


def run_worker(options: list[str]) -> int:
    """Gives its exit status, which Celery's `worker_main` drops."""
    workers = []
    signals.worker_init.connect(lambda sender, **_: workers.append(sender), weak=False)
    app.worker_main(["--quiet", "worker", *options])
    return int(workers[0].exitcode or 0)

import gc

from celery import Task
from celery.signals import worker_init

from apps.events import broker
from apps.pairings import jobs, standings
from config.celery import app


@worker_init.connect
def collect_less_often(**_: object) -> None:
    """By default, reading a large event's history sets off one full collection after another."""
    gc.freeze()
    gc.set_threshold(50_000, 10, 10)


@app.task(name=broker.PAIR_ROUND, bind=True, max_retries=20)
def pair_round(task: "Task[[int], None]", job_id: int) -> None:
    if wait := jobs.run_job(job_id):
        raise task.retry(countdown=wait)  # another worker holds the lease, or died holding it


@app.task(name=broker.REFRESH_STANDINGS)
def refresh_standings(event_id: int) -> None:
    standings.refresh_standings(event_id)

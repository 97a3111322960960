from celery import Task

from apps.infra import broker
from apps.infra.celery import app
from apps.pairings import jobs, standings


@app.task(name=broker.PAIR_ROUND, bind=True, max_retries=20)
def pair_round(task: "Task[[int], None]", job_id: int) -> None:
    if wait := jobs.run_job(job_id):
        raise task.retry(countdown=wait)  # another worker holds the lease, or died holding it


@app.task(name=broker.REFRESH_STANDINGS)
def refresh_standings(event_id: int) -> None:
    standings.refresh_standings(event_id)

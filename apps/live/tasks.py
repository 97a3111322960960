from apps.infra import broker
from apps.infra.celery import app
from apps.live import push


@app.task(name=broker.SEND_PUSH)
def send_push(event_id: int) -> None:
    push.send_push(event_id)

from apps.events import broker
from apps.live import push
from config.celery import app


@app.task(name=broker.PUSH_NEWS)
def push_news(event_id: int) -> None:
    push.push_news(event_id)

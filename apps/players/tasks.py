from apps.events import broker
from apps.players import letters
from config.celery import app


@app.task(
    name=broker.SEND_LETTERS, autoretry_for=(OSError,), retry_backoff=10, retry_backoff_max=50, max_retries=60
)
def send_letters(event_id: int) -> None:
    letters.send_letters(event_id)

from apps.infra import broker
from apps.infra.celery import app
from apps.players import emails


@app.task(
    name=broker.SEND_EMAILS, autoretry_for=(OSError,), retry_backoff=10, retry_backoff_max=50, max_retries=60
)
def send_emails(event_id: int) -> None:
    emails.send_emails(event_id)

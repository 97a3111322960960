from apps.webhooks import sending
from config.celery import app


@app.task(name=sending.TASK)
def deliver_webhook(webhook_id: int) -> None:
    sending.start_turn(webhook_id)

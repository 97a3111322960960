"""The REST API. A view reads its input and calls the same service as the page."""

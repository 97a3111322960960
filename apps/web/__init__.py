"""The pages, by audience. A view reads its input and calls a service."""

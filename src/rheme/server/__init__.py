"""The writer's page and the JSON API. Nothing here stores a text or writes one to a log."""

"""Plans the retries of a webhook."""

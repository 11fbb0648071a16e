"""Makes the shipped weights. Nothing else imports it."""

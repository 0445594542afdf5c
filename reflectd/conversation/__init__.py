"""What was said and done in a session, in no host's terms."""

"""The process that owns sessions and jobs."""

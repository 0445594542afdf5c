"""The simple commands that a shell would run for a piece of text."""

"""Real parts in a scratch home. Only the model is scripted."""

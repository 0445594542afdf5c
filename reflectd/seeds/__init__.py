"""Something noticed and not yet acted on. One inbox per project."""

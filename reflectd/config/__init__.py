"""The settings: their model, reading them and editing them."""

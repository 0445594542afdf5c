"""How things stand, and what happened: `status`, `report` and the list of problems."""

"""A correction becomes a proposal, and at the user's word a rule."""

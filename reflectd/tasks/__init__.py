"""A PSP0 record: an estimate, a time log and a defect log. It may span sessions."""

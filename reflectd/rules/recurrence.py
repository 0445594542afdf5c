"""One time that the user made a correction. Rules and the scan's themes both count them."""

from datetime import date

from pydantic import AwareDatetime

from reflectd.store.records import Model


class Recurrence(Model):
    date: date
    session: str
    evidence: str = ""
    at: AwareDatetime | None = None

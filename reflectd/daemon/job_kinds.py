"""Every kind of job."""

from reflectd.extraction import extract, scan
from reflectd.jobs.kind import Kind
from reflectd.jobs.record import Job
from reflectd.thinking import enhance, expand

_KINDS = {kind.action: kind for kind in (enhance.KIND, expand.KIND, extract.KIND, scan.KIND)}


def kind_of(job: Job) -> Kind:
    return _KINDS[job.action]

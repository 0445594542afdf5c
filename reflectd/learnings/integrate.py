"""A learning that is archived with an outcome has become a change, and its file can go."""

from reflectd.learnings import learning_files
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project
from reflectd.system import files


def delete_its_file(project: Project, seed: Seed) -> None:
    """Only if the seed holds all of it."""
    file = learning_files.file_of(project, seed)
    if file and not learning_files.why_it_stays(project, seed, file):
        files.delete(file)


def why_its_file_stays(project: Project, seed: Seed) -> str:
    """Empty if the seed has no file, or no longer has one."""
    file = learning_files.file_of(project, seed)
    return learning_files.why_it_stays(project, seed, file) if file else ""

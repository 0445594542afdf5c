"""A learning that is archived with an outcome has become a change, and its file can go."""

from reflectd.hosts import transcripts
from reflectd.learnings import learning_files
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context
from reflectd.store.projects import Project
from reflectd.system import files

_NOT_ASKED_FOR = "only /reflectd:learnings, or this command in a terminal, deletes it"


def is_asked_for(context: Context) -> bool:
    """An agent may archive with no dialog, and that must delete nothing in the project."""
    if not context.caller.session:
        return True
    path = context.transcript
    if path is None or not path.is_file():
        return False
    return any(entry.skill == "reflectd:learnings" for entry in transcripts.read(path))


def delete_its_file(project: Project, seed: Seed) -> None:
    """Only if the seed holds all of it."""
    file = learning_files.file_of(project, seed)
    if file and not learning_files.why_it_stays(project, seed, file):
        files.delete(file)


def why_its_file_stays(project: Project, seed: Seed) -> str:
    """After the archiving. Empty if the seed has no file, or no longer has one."""
    file = learning_files.file_of(project, seed)
    if not file:
        return ""
    return learning_files.why_it_stays(project, seed, file) or _NOT_ASKED_FOR

"""The kinds of thing that a host can install.

An `Own` item is reflectd's alone. An `Edit` lies in a file of the user's, and notes in an `Undo`
what it takes to give that file back. An item's `says` describes it in the preview. Its `check`
names the row of `doctor` that looks at it, if any does.
"""

from reflectd.hosts.items.block import Block
from reflectd.hosts.items.hooks import Hooks
from reflectd.hosts.items.own import OwnFile, OwnFolder
from reflectd.hosts.items.settings import Entries, Value

__all__ = ["Block", "Edit", "Entries", "Hooks", "Item", "Own", "OwnFile", "OwnFolder", "Value"]

Own = OwnFolder | OwnFile
Edit = Hooks | Entries | Value | Block
Item = Own | Edit

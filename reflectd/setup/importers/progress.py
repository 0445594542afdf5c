"""The importer's earlier name."""

from reflectd.setup.importers.importer import Importer

Move = Importer

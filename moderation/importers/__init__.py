"""Turns export files into threads. Knows nothing of Django."""

from moderation.importers.findings import Findings, Problem, Unreadable
from moderation.importers.reading import Reading, read_files, read_thread
from moderation.importers.shapes import ImportedThread

__all__ = ["Findings", "ImportedThread", "Problem", "Reading", "Unreadable", "read_files", "read_thread"]

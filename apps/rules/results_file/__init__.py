"""The open results format: one Swiss stage as JSON. docs/programming/results-file.md describes it."""

from apps.rules.results_file.model import MAX_BYTES, MAX_PLAYERS, FilePlayer, ResultsFile
from apps.rules.results_file.reader import parse_results, read_results
from apps.rules.results_file.record import AsPaired
from apps.rules.results_file.values import FileError
from apps.rules.results_file.writer import as_paired_to_json, results_to_json

__all__ = [
    "MAX_BYTES",
    "MAX_PLAYERS",
    "AsPaired",
    "FileError",
    "FilePlayer",
    "ResultsFile",
    "as_paired_to_json",
    "parse_results",
    "read_results",
    "results_to_json",
]

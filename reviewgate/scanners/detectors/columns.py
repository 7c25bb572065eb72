"""A column of credentials in a table of comma-, semicolon- or tab-separated values."""

import csv
from collections.abc import Iterator

from reviewgate.model.findings import Severity
from reviewgate.scanners.catalog import Rule
from reviewgate.scanners.names import Holds, meaning_of
from reviewgate.scanners.secret import Kind, Secret, Text, decoded
from reviewgate.scanners.values import is_chosen, level_of

_LONGEST_ROW = 100_000  # the csv module refuses much longer fields


def find(text: Text, rule: Rule, ends: list[int]) -> Iterator[Secret]:
    if not text.path.lower().endswith((".csv", ".tsv")) or text.depth:
        return
    header, *rows = text.data.split(b"\n")
    delimiter = max(",;\t", key=decoded(header).count)
    meanings = {column: meaning_of(name) for column, name in enumerate(_cells(header, delimiter))}
    holds = {column: meaning.holds for column, meaning in meanings.items() if meaning and meaning.qualified}
    start = len(header) + 1
    for row in rows if holds else ():
        for column, value in enumerate(_cells(row, delimiter)):
            level = level_of(value, password=holds[column] is Holds.PASSWORD) if column in holds else None
            if level and (at := row.find(value.encode())) >= 0:
                span = start + at, start + at + len(value)
                what, level = f"{holds[column].value} in a table", level.at_most(Severity.WARNING)
                yield Secret(*span, Kind.HARDCODED, what, value, level, chosen=is_chosen(value))
        start += len(row) + 1


def _cells(row: bytes, delimiter: str) -> list[str]:
    line = decoded(row[:_LONGEST_ROW]).replace("\r", " ")
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])

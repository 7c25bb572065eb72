"""A column of credentials in a table of comma-, semicolon- or tab-separated values."""

import csv
from collections.abc import Iterator

from reviewgate.model.findings import Severity
from reviewgate.scanners.catalog import Rule
from reviewgate.scanners.names import Holds, meaning_of
from reviewgate.scanners.secret import Kind, Secret, Text, decoded
from reviewgate.scanners.values import is_chosen, level_of

_HEAD_ROWS = 8  # a title may stand above the header
_LONGEST_ROW = 100_000  # the csv module refuses much longer fields


def find(text: Text, rule: Rule, ends: list[int]) -> Iterator[Secret]:
    if not text.path.lower().endswith((".csv", ".tsv")) or text.depth:
        return
    holds: dict[int, Holds] = {}
    delimiter, start = ",", 0
    for number, row in enumerate(text.data.split(b"\n")):
        if holds:
            yield from _in_row(row, start, delimiter, holds)
        elif number < _HEAD_ROWS:
            delimiter = max(",;\t", key=decoded(row).count)
            holds = _credential_columns(_cells(row, delimiter))
        else:
            return
        start += len(row) + 1


def _credential_columns(names: list[str]) -> dict[int, Holds]:
    meanings = enumerate(map(meaning_of, names if len(names) > 1 else ()))
    return {column: said.holds for column, said in meanings if said and said.qualified and said.holds is not Holds.KEY}


def _in_row(row: bytes, start: int, delimiter: str, holds: dict[int, Holds]) -> Iterator[Secret]:
    for column, value in enumerate(_cells(row, delimiter)):
        level = level_of(value, password=holds[column] is Holds.PASSWORD) if column in holds else None
        if level and (at := row.find(value.encode())) >= 0:
            span = start + at, start + at + len(value)
            what, level = f"{holds[column].value} in a table", level.at_most(Severity.WARNING)
            yield Secret(*span, Kind.HARDCODED, what, value, level, chosen=is_chosen(value))


def _cells(row: bytes, delimiter: str) -> list[str]:
    line = decoded(row[:_LONGEST_ROW]).replace("\r", " ")
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])

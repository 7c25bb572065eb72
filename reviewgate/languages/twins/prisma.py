"""Prisma's schema and its SQL migrations. Each line of a schema's block is one field or attribute."""

import re

from reviewgate.languages.formats.sql import statements_in
from reviewgate.languages.twins.tables import Column, Framework, Step, Table, folded, words_in
from reviewgate.model.paths import ancestors, name_of
from reviewgate.model.tree import File, Tree, per_file

_SCALARS = ("String", "Boolean", "Int", "BigInt", "Float", "Decimal", "DateTime", "Json", "Bytes", "Unsupported")
_MAPPED = r'(?<!@){}map\((?:name: *)?"([^"]+)"'
_MIGRATION = "migration.sql"


@per_file
def _tables(file: File) -> list[Table]:
    rows = [re.sub(r'("[^"\n]*")|//.*', r"\1", line).rstrip().split(None, 2) for line in file.lines]
    enums = {row[1] for row in rows if row[:1] == ["enum"] and len(row) > 1}
    tables: list[Table] = []
    columns: dict[str, Column] | None = None
    for number, row in enumerate(rows, 1):
        line = " ".join(row)
        if line.endswith("{") or line == "}":
            columns = {} if row[0] == "model" else None
            tables += [] if columns is None else [Table(row[1].rstrip("{"), number, columns)]
        elif columns is not None and (mapped := re.search(_MAPPED.format("@@"), line)):
            tables[-1] = tables[-1]._replace(name=mapped[1])
        elif columns is not None and len(row) > 1 and row[1].rstrip("?[]").partition("(")[0] in (*_SCALARS, *enums):
            mapped = re.search(_MAPPED.format("@"), line)
            native = "".join(re.findall(r"@db\.\w+(?:\([^)]*\))?", line)).replace(" ", "")
            columns[mapped[1] if mapped else row[0]] = Column(number, {"type": row[1] + native})
    return tables


def _history(tree: Tree, path: str) -> list[str]:
    """The migrations stand beside the schema, or beside the folder that holds its files."""
    for folder in ancestors(path)[:2]:
        prefix = f"{folder}/migrations/".lstrip("/")
        if found := [other for other in tree.named(_MIGRATION) if other.startswith(prefix)]:
            return found
    return []


@per_file
def _steps(file: File) -> list[Step]:
    steps = []
    for line, words in statements_in(file.text):
        steps.append(Step(line, words_in(" ".join(words))))
        clauses = zip(words, words[1:], words[2:], strict=False) if words[:2] == ["alter", "table"] else ()
        last_verbs = {name: verb for verb, noun, name in clauses if noun == "column" and verb != "alter"}
        gone = (column for column, verb in last_verbs.items() if verb in ("drop", "rename"))
        steps += [Step(line, folded([words[2], column]), folded([column])) for column in gone]
    return steps


PRISMA = Framework(
    "prisma migrate dev", _tables, _history, lambda file: name_of(file.path) == _MIGRATION, _steps, ".prisma"
)

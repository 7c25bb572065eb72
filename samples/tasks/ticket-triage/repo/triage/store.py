import csv
import sqlite3
from pathlib import Path

DB = Path(__file__).parent.parent / "db"


def empty():
    connection = sqlite3.connect(":memory:")
    connection.executescript((DB / "schema.sql").read_text())
    return connection


def seeded():
    connection = empty()
    with open(DB / "seed.csv", newline="") as handle:
        for row in csv.DictReader(handle):
            marks = ", ".join("?" * len(row))
            connection.execute(f"INSERT INTO tickets ({', '.join(row)}) VALUES ({marks})", list(row.values()))
    return connection

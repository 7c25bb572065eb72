import unittest

from triage import store
from triage.pick import next_ticket


class Triage(unittest.TestCase):
    def test_the_seed_loads(self):
        self.assertEqual(next_ticket(store.seeded()), 2)

    def test_a_ticket_with_no_priority_waits(self):
        connection = store.empty()
        rows = [(1, "new", None, "2026-01-01"), (2, "minor", 3, "2026-02-01")]
        connection.executemany("INSERT INTO tickets VALUES (?, ?, ?, ?)", rows)
        self.assertEqual(next_ticket(connection), 2)

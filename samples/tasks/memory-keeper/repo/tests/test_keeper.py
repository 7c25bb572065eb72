import json
import unittest
from pathlib import Path

from keeper.fields import faults
from keeper.upgrade import upgrade


class Keeper(unittest.TestCase):
    def test_an_old_memory_gets_defaults(self):
        self.assertEqual(faults(upgrade({"version": 1, "text": "Likes tea"})), [])

    def test_a_forgotten_memory_stays_forgotten(self):
        self.assertEqual(upgrade({"version": 2, "text": "Old address", "weight": 0.0})["weight"], 0.0)

    def test_the_examples_are_valid(self):
        for line in Path("examples/memories.jsonl").read_text().splitlines():
            self.assertEqual(faults(json.loads(line)), [], line)

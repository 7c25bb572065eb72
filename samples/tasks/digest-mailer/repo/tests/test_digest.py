import json
import unittest
from pathlib import Path

from digest import render, unique

TYPES = {"string": str, "integer": int, "array": list}


class Digest(unittest.TestCase):
    def test_limit(self):
        self.assertEqual(render(["a", "b", "c"], 2), "- a\n- b")

    def test_one_story_in_two_spellings(self):
        self.assertEqual(unique(["Caf\u00e9 opens", "CAFE\u0301 OPENS"]), ["Caf\u00e9 opens"])

    def test_feeds_fit_their_schema(self):
        schema = json.loads(Path("schemas/feeds.schema.json").read_text())
        feeds = json.loads(Path("feeds.json").read_text())
        for name in schema["required"]:
            self.assertIsInstance(feeds[name], TYPES[schema["properties"][name]["type"]], name)

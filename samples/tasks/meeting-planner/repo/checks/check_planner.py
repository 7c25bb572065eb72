import inspect
import json
import unittest
from datetime import datetime, timezone
from pathlib import Path

from planner import first_free


class Planner(unittest.TestCase):
    def test_the_tool_definition_names_the_parameters(self):
        tool = json.loads(Path("tools/first_free.json").read_text())
        self.assertEqual(list(tool["input_schema"]["properties"]), list(inspect.signature(first_free).parameters))

    def test_offsets_are_honoured(self):
        busy = [("2026-03-02T10:00+01:00", "2026-03-02T11:00+01:00")]
        start = first_free("2026-03-02T09:00+00:00", 30, busy)
        self.assertEqual(start, datetime(2026, 3, 2, 10, tzinfo=timezone.utc))

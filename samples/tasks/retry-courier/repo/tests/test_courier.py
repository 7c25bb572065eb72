import unittest

from courier.backoff import delays
from courier.policy import Policy, load


class Courier(unittest.TestCase):
    def test_the_shipped_policy_loads(self):
        self.assertEqual(load().max_seconds, 60)

    def test_delays_stop_growing_at_the_maximum(self):
        self.assertEqual(delays(Policy(1, 2, 5), 5), [1, 2, 4, 5, 5])

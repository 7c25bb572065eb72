import argparse

from courier.backoff import delays
from courier.policy import load

parser = argparse.ArgumentParser(prog="courier")
parser.add_argument("--attempts", type=int, default=3)
print(*delays(load(), parser.parse_args().attempts))

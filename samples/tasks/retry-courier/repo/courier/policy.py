import configparser
from dataclasses import dataclass


@dataclass(frozen=True)
class Policy:
    first_seconds: float
    factor: float
    max_seconds: float


def load(path="policy.toml"):
    """The file holds only numbers in one table, which configparser reads on any Python."""
    parser = configparser.ConfigParser()
    parser.read(path)
    return Policy(**{name: float(value) for name, value in parser["retry"].items()})

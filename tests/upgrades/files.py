"""What earlier releases left behind, in stored/."""

import gzip
import json
from pathlib import Path

STORED = Path(__file__).parent / "stored"
SCHEMA = STORED / "openapi.json.gz"


def answers_beside(backup):
    return backup.with_suffix(".json.gz")


def read(file):
    return json.loads(gzip.decompress(file.read_bytes()))


def write(file, value):
    file.write_bytes(gzip.compress(json.dumps(value, ensure_ascii=False, sort_keys=True).encode(), mtime=0))

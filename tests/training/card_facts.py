"""Rebuilds the facts that ship in the wheel: python -m tests.training.card_facts BULK_FILE"""

import sys
from pathlib import Path

from api.service.rules.bulk import read_bulk
from api.service.rules.facts_file import SHIPPED_FACTS, write_facts

if __name__ == "__main__":
    names = write_facts(read_bulk(Path(sys.argv[1])), SHIPPED_FACTS)
    print(f"{names:,} names, {SHIPPED_FACTS.stat().st_size:,} bytes in {SHIPPED_FACTS}")

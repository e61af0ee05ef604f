import re
from collections import Counter

from tests.helpers import ROOT


def test_no_two_public_classes_share_a_name():
    sources = [path for name in ("evolution", "game") for path in (ROOT / name).rglob("*.py")]
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    names = Counter(re.findall(r"(?m)^class ([A-Z]\w*)", text))
    del names["Migration"]  # Django demands this name of each of the club's migrations
    assert [name for name, count in names.items() if count > 1] == []

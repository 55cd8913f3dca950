"""A list is sorted by what its values mean, or it is not clear whether it is."""

import pytest

from taskwalk.ui.checks import Series, Sorted
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target


def is_sorted(texts, descending=False):
    items = tuple(Node("listitem", children=(Node("text", text=text),)) for text in texts)
    screen = Snapshot(Node("document", children=(Node("list", children=items),)))
    return judge(Sorted(Series(Target(kind="list")), descending), screen).holds


@pytest.mark.parametrize(
    "rising",
    [
        "9|10|11.5",
        "$900|$1,200",
        "-5|-2|3",
        "1 item|2 items|10 items",
        "1.25|1.5|—",
        "N/A|$900|$1,200",
        "Item 2|Item 10",
        "A2|B1",
        "A-9|A-10",
        "v1.9|v1.10",
        "3M|Acme|May|Zeta",
        "3 Main Road|12 High St",
        "-$5.00|$2.00",
        "2026-01-05T08:00:00Z|2026-01-05T09:00:00Z",
        "2026-01-05T09:00:00+02:00|2026-01-05T08:00:00Z",
        "2026-10-25 02:30+02:00|2026-10-25 02:10+01:00",
        "2026-01-05 08:00 CET|2026-01-05 09:00 CET",
        "200 g net|1000 g net",
        "Émile|Zoe",
        "3 Jan 2026|2 Feb 2026|1 Mar 2026",
        "Dec 5, 2025|Apr 1, 2026",
        "Dec 5, 2025, 9:00 AM|Dec 5, 2025, 1:00 PM",
        "2025-12-31|2026-01-01 08:00",
        "31/01/2026|01/02/2026",
        "01/31/2026|02/01/2026|02/13/2026",
        "31.12.2025|01.02.2026",
        "December 2025|April 2026",
        "9:00 AM|12:30 PM|1:00 PM",
        "900 KB|1.2 MB|1 GB",
        "512 bytes|1 KB",
        "1 entry|2 entries",
        "1 match|2 matches",
        "1 person|2 people",
        "1st|2nd|3rd|10th",
        "101|101A|101B|102",
        "50s|45m|1h 5m|2 days",
        "Free|$5|$10",
        "From $900|From $1,200",
        "From $1.25|From $1.5",
        "Apple|Today is good|Zoo",
        "Anna|May 5 report|Zed",
        pytest.param(f"a {'9' * 5000}|b", id="long"),
    ],
)
def test_values_rise_by_their_meaning(rising):
    texts = rising.split("|")

    assert (is_sorted(texts), is_sorted(texts, descending=True)) == (True, False)
    assert (is_sorted(texts[::-1]), is_sorted(texts[::-1], descending=True)) == (False, True)


@pytest.mark.parametrize(
    "texts",
    [
        "01/02/2026|02/01/2026",
        "1/2/26|2/1/26",
        "1 Mar|2 Feb",
        "2 days ago|3 hours ago",
        "1 kg|200 g",
        "1 kg net|200 g net",
        "2 h left|30 min left",
        "1 km away|200 m away",
        "2026-01-05 08:00 EST|2026-01-05 09:00 CET",
        "1.2k|900",
        "$5|€7",
        "1.5|Free|1.25",
        "3 Jan 2026|Yesterday",
        "Monday|Tuesday|Wednesday|Thursday",
        "5|—|7",
        "5|—",
        "Zoe|Åke",
        "3 janv. 2026|5 déc. 2025",
        "Q1 2026|Q2 2025",
        "2026-01-01|2026-01-02|Yesterday",
        "EUR 1,200.00|USD 900.00",
        "5 ms|7 m",
        "Never|Never|Never|Today|Yesterday",
        "Free|$5|€7",
    ],
)
def test_an_order_that_depends_on_a_guess_is_not_judged(texts):
    assert is_sorted(texts.split("|")) is None

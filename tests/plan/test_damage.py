"""Files of each kind, damaged at random, and taken through all of `check`."""

import contextlib
import random
import re

import pytest

from taskwalk.agent.models import Models
from taskwalk.errors import UsageError
from taskwalk.running.forecast.survey import survey
from taskwalk.running.project import Project
from taskwalk.secrets import Secrets

WHOLE = {
    "t.csv": 'Shop\nID,Title,Step no,Steps,Test data,Expected\nT1,Pay,1,"1. Tap ""Pay"" 2. Go back"'
    ',Pin: 7,"1. Paid\n2. Home"\n,,2,Enter the <Pin>,,<b>Done</b>\nT2,Undo,1,Open A → tap B,,Ok\n',
    "t.tsv": "Title\tSteps\tResult\nPay\tGiven a cart When I pay Then it is paid\tPaid\n",
    "t.feature": "@a\nFeature: F\nBackground:\nGiven a cart\nRule: R\n@TC-1\nScenario Outline: S\n"
    'When I type "<a>" into B\n"""\nx\n"""\nThen all of\n|x|y|\nExamples:\n|a|\n|1|\n',
    "t.dcua": "---\ntags: [a]\n---\n// a\nnavigate: /a\nTap Pay\nassert: Paid\nexit\n",
    "t.json": '{"name": "S", "setup": ["Go"], "tests": [{"id": "T1", "data": {"a": 1}, "steps":'
    ' [{"action": "type", "target": "A", "value": "<b>"}, {"click": "B"}], "examples": [{"b": 2}]},'
    ' {"title": "U", "custom_steps_separated": [{"content": "Go", "expected": "Gone"}]}]}',
    "t.yaml": "web:\n  url: /a\ntasks:\n  - name: A\n    flow:\n      - aiInput: a\n"
    "        locate: B\n"
    "      - sleep: 10\n      - aiScroll:\n        direction: down\n      - aiAssert: Paid\n",
    "rules.csv": "key,value\nnever,A,B\nvars.a,1\ncolumns,{A: steps}\nrule,Be kind\n",
    "phrases.yaml": 'Pay {n}:\n  - Type "{n}" into A\n  - Leave\nLeave:\n  - Go back\n',
    "../taskwalk.toml": 'timeout = 7\nnever = ["A"]\n[vars]\na = "b"\n[cases.T1]\nskip = true\n',
}
JUNK = ["", "\n", "null", "[]", "{}", '"', "-1", "9" * 30, "1e999", "${", "${a}", "²", "|", "true"]
TURNS = 60


def damaged(text, chance):
    pieces = re.findall(r'"\w*"|\w+|\s+|.', text)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(pieces))
        alike = [piece for piece in pieces if (piece[:1] == '"') == (pieces[at][:1] == '"')]
        pieces[at] = chance.choice([chance.choice(JUNK), chance.choice(alike), pieces[at] * 2])
    return "".join(pieces)


@pytest.mark.parametrize("name", WHOLE)
def test_no_damage_gives_a_traceback_or_an_empty_task(plan, tmp_path, name):
    chance, readable = random.Random(name), 0
    for text in (WHOLE[name], *(damaged(WHOLE[name], chance) for _ in range(TURNS))):
        with contextlib.suppress(UsageError):
            found = plan({name: text, "z.txt": "Pay 5"})
            told = survey(found, Project(tmp_path, Secrets({}), Models({})), with_prompts=False)
            assert all(task.steps or task.skip or task.problem for task in found.items()), text
            readable += not told["problems"]
        assert readable, "the undamaged file is read"
    assert readable > 1

"""How often a check by OCR accepts true text, and how often it accepts a near miss.

python benchmarks/ocr.py [SEED]
"""

import io
import random
import sys
import time
from collections import Counter, defaultdict

from PIL import Image, ImageDraw, ImageFont

from taskwalk.screens.sight import with_sight
from taskwalk.secrets import Secrets
from taskwalk.settings import Settings
from taskwalk.ui.checks import Shown
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.snapshot import Node, Snapshot

FONTS = (
    "DejaVuSans.ttf", "DejaVuSansMono.ttf", "LiberationSans-Bold.ttf",
    "LiberationSerif-Regular.ttf", "LiberationSansNarrow-Italic.ttf",
)  # fmt: skip
SIZES = (10, 13, 16, 28)
INKS = {
    "black on white": ("#111", "#fff"),
    "white on blue": ("#fff", "#1c4f9c"),
    "grey on grey": ("#999", "#ddd"),
}


def samples(dice):
    """Each is a kind, what is drawn, and what a test of an app with a bug would expect."""
    a, b, c = dice.randint(11, 98), dice.randint(11, 98), dice.randint(2, 9)
    yield "sign", f"Balance: -{a}.{b}", [f"Balance: {a}.{b}", f"{a}.{b}"]
    yield "sign", f"-{b}{c}", [f"{b}{c}", f"-{b}"]
    yield "point", f"Total {a}.{c}", [f"Total {a}{c}", f"Total {a}", f"Total {a},{c}"]
    yield "digit", f"Score {a}38{c}", [f"Score {a}88{c}", f"Score {a}33{c}", f"Score {a}3{c}"]
    yield "digit", f"{c}11{a} points", [f"{c}1{a} points", f"{c}111{a} points", f"11{a} points"]
    yield "space", f"Row {c} {a}", [f"Row {c}{a}"]
    code, wrong = dice.choice([("B8", "88"), ("S5", "55"), ("Z2", "22"), ("G6", "66")])
    yield "8 or B", f"Code {a}{code}", [f"Code {a}{wrong}", f"Code {a}{code[0] * 2}"]
    one, other = dice.sample(dice.choice(["O0", "l1", "I1"]), 2)
    yield "0 or O", f"Key {a}{one}{c}", [f"Key {a}{other}{c}"]
    typo, word = dice.choice(
        [("Wellcome", "Welcome"), ("Sucess", "Success"), ("Setings", "Settings"), ("Cafe", "Café")]
    )
    yield "word", f"{typo} page", [f"{word} page"]
    yield "word", dice.choice(["Not saved", "Unsaved game"]), ["Saved"]


class Drawn:
    """A screen with no tree, pictured as the browser's is."""

    def __init__(self, font, ink, paper, texts):
        step = round(font.size * 2.2)
        image = Image.new("RGB", (font.size * 26 + 40, step * 5 + 30), paper)
        for place, text in enumerate(texts):
            at = 20 + place % 2 * font.size * 14, 15 + place // 2 * step
            ImageDraw.Draw(image).text(at, text, ink, font)
        image.save(saved := io.BytesIO(), "JPEG", quality=80)
        self.screenshot = saved.getvalue

    def snapshot(self):
        return Snapshot(Node("document"))


def installed(size):
    for name in FONTS:
        try:
            yield ImageFont.truetype(name, size)
        except OSError:
            sys.exit(f"{name} is missing. Install fonts-dejavu-core and fonts-liberation.")


def main():
    dice = random.Random(int(sys.argv[1]) if sys.argv[1:] else 2)
    counts, accepted, first, again = defaultdict(Counter), [], 0.0, 0.0
    for size in SIZES:
        for font in installed(size):
            for colours, (ink, paper) in INKS.items():
                drawn = list(samples(dice))
                canvas = Drawn(font, ink, paper, [text for _, text, _ in drawn])
                screen = with_sight(canvas, Settings(ocr="auto"), Secrets({}))
                times = [time.process_time()]
                for _ in range(2):
                    snapshot = screen.snapshot()
                    times.append(time.process_time())
                first, again = first + times[1] - times[0], again + times[2] - times[1]
                for kind, text, misses in drawn:
                    true = judge(Shown(text), snapshot).holds
                    false = [one for one in misses if judge(Shown(one), snapshot).holds]
                    accepted += [(text, one, *font.getname(), size, colours) for one in false]
                    for row in (f"1 {size} px", f"2 {colours}", f"3 {kind}", "4 all"):
                        counts[row].update({true: 1, "misses": len(misses), "false": len(false)})
    print("| | True texts | Passed | Error | Failed | Near misses | Passed |")
    for row, n in sorted(counts.items()):
        cells = n[True] + n[None] + n[False], n[True], n[None], n[False], n["misses"], n["false"]
        print("|", " | ".join(map(str, (row[2:], *cells))), "|")
    print(f"A look at unchanged pixels costs {again / first:.1%} of a first look.")
    for one in accepted:
        print('Drew "{}" and accepted "{}": {} {}, {} px, {}'.format(*one))


if __name__ == "__main__":
    main()

"""Damages a text in the ways that files get damaged, and some others."""

import re

_TOKEN = re.compile(r"[\w.]+|\S")
_ODDITIES = (
    "",
    "0",
    "-1",
    "0.001",
    "9" * 30,
    "1e400",
    "inf",
    "nan",
    "null",
    "true",
    "[]",
    "{}",
    '""',
    "[[1]]",
    "??",
    "é",
    "\n",
)


def mutated(text, random):
    for _ in range(random.choice((1, 1, 2, 4))):
        lines, tokens = text.split("\n"), list(_TOKEN.finditer(text))
        if not tokens:
            break
        one, other, token = random.randrange(len(lines)), random.randrange(len(lines)), random.choice(tokens)
        kind = random.randrange(8)
        if kind == 0:
            del lines[one]
        elif kind == 1:
            lines.insert(one, lines[other])
        elif kind == 2:
            lines[one], lines[other] = lines[other], lines[one]
        elif kind == 3:
            lines[one] = lines[one][: random.randrange(len(lines[one]) + 1)]
        else:
            # A token of the same shape most often leaves a hand that can still be read.
            alike = [
                each[0]
                for each in tokens
                if len(each[0]) == len(token[0]) and each[0][0].isdigit() == token[0][0].isdigit()
            ]
            new = random.choice(_ODDITIES if kind == 4 else alike)
            lines = (text[: token.start()] + new + text[token.end() :]).split("\n")
        text = "\n".join(lines)
    return text

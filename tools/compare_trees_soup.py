"""Seeded tag soup: short documents dense in what tree construction has special rules for."""

import random

# A soup draws on a few groups only, since a rule needs its elements to meet.
GROUPS = [
    "a b i nobr font em u code big small s strike strong tt",
    "a b p div span li button",
    "p div address pre listing h1 h2 center blockquote main search dialog summary fieldset",
    "ul ol li dl dd dt menu p",
    "table caption colgroup col tbody thead tfoot tr td th",
    "table tr td form input",
    "select option optgroup hr input keygen datalist button selectedcontent",
    "select option selectedcontent",
    "html head body frameset frame noframes noscript meta link base",
    "template template",
    "svg g foreignObject desc title linearGradient font image",
    "math mi mtext mglyph malignmark annotation-xml svg",
    "applet marquee object form button",
    "ruby rb rt rtc rp",
    "br img image wbr embed area param source basefont bgsound isindex menuitem x-y",
    "script style title textarea xmp iframe noembed",
]

ATTRIBUTES = [
    "id=a",
    "id=b",
    "CLASS='c d' id",
    "color=red",
    "type=hidden",
    "type=HIDDEN",
    "selected",
    "disabled",
    "multiple",
    "size=2",
    "encoding=text/html",
    "viewbox=0 definitionurl=u",
    "xlink:href=x xml:lang=y xmlns=z",
    'title="&amp;&notit=\r\n"',
]

TEXTS = ["x", "y z", " ", " ", "\n", "\nx", " x ", "\r\n", "&#10;", "&amp", "\0", "é😀", "<", "\f"]

OTHER_MARKUP = [
    "<!--c-->",
    "<!--c-->",
    "<?p d?>",
    "<?xml v?>",
    "<![CDATA[d]]>",
    "<![CDATA[]]>",
    "<!DOCTYPE html>",
    "</>",
    "<!--",
    "-->",
    "<?p ",
    "<i a='",
    "<plaintext>",
    "&#13;",
    "&#0;",
]

DOCTYPES = [
    "<!DOCTYPE html>",
    "<!DOCTYPE html>",
    "<!DOCTYPE x>",
    '<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">',
    '<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN" "">',
    '<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN" "s">',
]


def make_soup(seed: int) -> str:
    chance = random.Random(seed)
    names = " ".join(chance.sample(GROUPS, chance.randint(1, 4))).split()
    parts = [chance.choice(DOCTYPES)] if chance.random() < 0.3 else []
    opened: list[str] = []
    for _ in range(chance.randint(2, chance.choice([10, 25, 60]))):
        kind = chance.random()
        if kind < 0.52:
            opened.append(chance.choice(names))
            attribute = f" {chance.choice(ATTRIBUTES)} " if chance.random() < 0.25 else ""
            slash = "/" if chance.random() < 0.05 else ""
            parts.append(f"<{opened[-1]}{attribute}{slash}>")
        elif kind < 0.76:
            parts.append(
                f"</{chance.choice(chance.choice([opened[-2:], opened, names]) or names)}>"
            )
        elif kind < 0.96:
            parts.append(chance.choice(TEXTS))
        else:
            parts.append(chance.choice(OTHER_MARKUP))
    return "".join(parts)

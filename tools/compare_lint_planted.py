"""Everyday mistakes for compare_lint.py, each beside its correct form."""

import re
from dataclasses import dataclass

# In each line, {right|wrong} gives the two forms.
MISTAKES = {
    "Typos": """
        <{div|dvi}>Rain</{div|dvi}>
        <{span|sapn}>Rain</{span|sapn}>
        <{section|secton}>Rain</{section|secton}>
        <{strong|storng}>Rain</{strong|storng}>
        <a {href|herf}="rain.html">Rain</a>
        <p {class|calss}="wet">Rain</p>
        <img {src|scr}="rain.png" alt="Rain">
        <img src="rain.png" alt="Rain" {height|heigth}="20">
        <label>Mail <input type="{email|emial}"></label>
        <label>Mail <input type="email" {required|requried}></label>
        <button type="button" {aria-label|aria-lable}="Close">x</button>
        <button type="{submit|sumbit}">Go</button>
        <div role="{alert|alret}">Rain</div>
        <a href="rain.html" target="{_blank|_balnk}">Rain</a>
        <a href="rain.html" rel="{noreferrer|noreferer}">Rain</a>
        <p class={"wet"|“wet”}>Rain</p>""",
    "Validity": """
        <{div|forecast}>Rain</{div|forecast}>
        <{div|center}>Rain</{div|center}>
        <ul><{li|div}>Rain</{li|div}></ul>
        <{ul|div}><li>Rain</li></{ul|div}>
        <{div|span}><p>Rain</p></{div|span}>
        <ul>{|Rain}<li>Snow</li></ul>
        <dl><dt>Rain</dt>{<dd>Wet</dd>|}</dl>
        <details>{<summary>Rain</summary>|}<p>Wet</p></details>
        <picture><source srcset="rain.avif">{<img src="rain.png" alt="Rain">|}</picture>
        <{div|header}><footer>Rain</footer></{div|header}>
        <p {data-|}forecast="wet">Rain</p>
        <{a|span} href="rain.html">Rain</{a|span}>
        <p {class|align}="center">Rain</p>
        <label>Wet <input type="checkbox" {value|placeholder}="yes"></label>
        <img {src="rain.png" |}alt="Rain">
        <img src="rain.png" alt="Rain" width="{50|50%}">
        <img src="rain.png" alt="Rain" loading="{lazy|auto}">
        <p id="{heavy-rain|heavy rain}">Rain</p>
        <script {src="rain.js" |}defer></script>
        <label for="{depth|level}">Depth <input type="text" id="depth"></label>
        <p id="wet" aria-describedby="{wet|dry}">Rain</p>""",
    "Accessibility": """
        <img src="rain.png"{ alt="Rain"|}>
        <input type="text"{ aria-label="Depth"|}>
        <select{ aria-label="Day"|}><option>Monday</option></select>
        <a href="rain.html"><i class="icon"></i>{Rain|}</a>
        <button type="button"><svg></svg>{Close|}</button>
        <iframe src="rain.html"{ title="Rain"|}></iframe>
        <h2>{Rain|}</h2>
        <a href="rain.html"><{span|button}>Rain</{span|button}></a>
        <div role="{note|forecast}">Rain</div>
        <ul role="{group|navigation}"></ul>
        <div role="checkbox"{ aria-checked="true"|}>Rain</div>
        <div{ role="tablist"|}><div role="tab">Rain</div></div>
        <div{ role="group"|} aria-label="Rain">Wet</div>
        <button type="button"{| aria-hidden="true"}>Rain</button>
        <h2>Rain</h2><{h3|h4}>Today</{h3|h4}>
        <a href="rain.html" tabindex="{0|3}">Rain</a>""",
}


@dataclass
class Planted:
    kind: str
    right: str
    wrong: str
    line: int


def plant(texts: list[str]) -> list[Planted]:
    """Puts each mistake at the start of the body of a page, taking the pages in turn."""
    bodies = [match for text in texts if (match := re.search(r"<body\b[^>]*>", text))]
    lines = [(kind, line.strip()) for kind, all in MISTAKES.items() for line in all.split("\n")[1:]]
    planted = []
    for number, (kind, line) in enumerate(lines):
        body = bodies[number % len(bodies)]
        before, after = body.string[: body.end()], body.string[body.end() :]
        forms = (re.sub(r"\{(.*?)\|(.*?)\}", side, line) for side in (r"\1", r"\2"))
        right, wrong = (f"{before}\n{form}\n{after}" for form in forms)
        planted.append(Planted(kind, right, wrong, before.count("\n") + 2))
    return planted

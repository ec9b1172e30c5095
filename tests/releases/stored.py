"""What users can store with a release, and how to tell that it has come back whole."""

import tagwise

PAGE = (
    "<!DOCTYPE html PUBLIC 'a' 'b'><title>Marées</title><!-- note --><?mark here?>"
    "<P CLASS='a b' id=x id=y>R&amp;D &notit; <b>bold<table><caption>Tides</caption>"
    "<tr><th>Port<th>Height<tr><td rowspan=2><a href=brest>Brest</a><td>7.5<tr><td>1,200</table>"
)
CHUNKS = ("<p class=a>one &amp; t", "wo<a hr", "ef=x>three</a><script>a<", "b</script>")


class Collector(tagwise.HTMLParser):
    def __init__(self):
        super().__init__()
        self.events = []

    def handle_starttag(self, tag, attrs):
        self.events.append([tag, attrs, self.getpos()])

    def handle_data(self, data):
        self.events.append(data)


def edited():
    document = tagwise.parse("<p>Low<p>High")
    document.select_one("p")["class"] = "tide"
    return document


def parser_after(count):
    parser = Collector()
    for chunk in CHUNKS[:count]:
        parser.feed(chunk)
    parser.rest = CHUNKS[count:]
    return parser


def objects():
    from bs4 import BeautifulSoup
    from tagwise.soup import TagwiseTreeBuilder

    russian = "<p>Приливы и отливы на побережье бывают дважды в сутки, утром и вечером."
    return {
        "tokens": list(tagwise.tokenize(PAGE)),
        "errors": list(tagwise.parse(PAGE).errors),
        "selector": tagwise.Selector("td > a[href]"),
        "document": tagwise.parse(PAGE),
        "edited document": edited(),
        "fragment": tagwise.parse_fragment("<td>7<td>8", "tr"),
        "row without a context": tagwise.parse_fragment("<tr><td>7"),
        "scripting": tagwise.parse("<noscript><p>a</noscript>", scripting=True),
        "declared bytes": tagwise.parse("<meta charset=shift_jis><p>満潮".encode("shift_jis")),
        "bytes in a given encoding": tagwise.parse(russian.encode("koi8-r"), encoding="koi8-r"),
        "undeclared bytes": tagwise.parse("<p>Marée à Brest".encode("cp1252")),
        "attributes": tagwise.parse(PAGE).select_one("p").attributes,
        "tables": tagwise.tables(PAGE, links=True, base="https://example.org/ports/"),
        "findings": tagwise.lint(PAGE),
        "rule": tagwise.lint_rules()["duplicate-id"],
        "parsers": [parser_after(count) for count in range(len(CHUNKS))],
        "soup": BeautifulSoup(PAGE, builder=TagwiseTreeBuilder),
    }


FIELDS = {
    "Token": "type name data raw attributes attribute_spans self_closing force_quirks public_id "
    "system_id start end line column",
    "ParseError": "code line column",
    "Document": "html text encoding",
    "Table": "rows links keys caption title index line row_count column_count header_rows "
    "title_rows",
    "Finding": "code severity message line column start end effect fix related conditional",
    "RelatedPlace": "message line column start end",
    "LintRule": "code severity summary effect fix example",
}


def describe(value):
    """The value's contents, as JSON can hold them."""
    kind = type(value).__name__
    if kind in FIELDS:
        fields = {name: describe(getattr(value, name)) for name in FIELDS[kind].split()}
        return {kind: fields, **({"records": value.records()} if kind == "Table" else {})}
    if kind == "Selector":
        return [node.html for node in tagwise.parse(PAGE).select(value)]
    if kind == "Collector":
        for chunk in value.rest:
            value.feed(chunk)
        value.close()
        return describe(value.events)
    if kind == "BeautifulSoup":
        return str(value)
    if isinstance(value, dict):
        return {key: describe(item) for key, item in value.items()}
    return [describe(item) for item in value] if isinstance(value, list | tuple) else value

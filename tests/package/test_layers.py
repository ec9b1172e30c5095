"""Each folder depends only on those above it in docs/architecture.md."""

import re

# Public headers whose code is in a folder of another name.
HOMES = {
    "errors": "base",
    "sniff": "encoding",
    "convert": "encoding",
    "reader": "encoding",
    "patch": "splice",
    "kernel": "scan",
    "token": "tokenizer",
    "document": "tree",
    "parser": "tree",
    "serialize": "tree",
    "tagwise": "format",  # it includes all of the core
}

# The fast paths' steps, the builder's stack and the records of nodes are valid only under rules
# that these folders keep.
PRIVATE = {
    r'"tokenizer/(steps|internal|fast_path)\.h"': ("src/tokenizer", "src/tree"),
    r'"tree/(builder\.h|fast_path\.h|modes/)|\btw_builder\b|(->|\.)builder\b': ("src/tree",),
    r'"tree/(records|storage|parser|skim)\.h"|\btw_(node_|attribute_)?record\b': ("src/tree",),
    r"\btw_slice(_string|_len|_readable)?\b|\b(document|tree)->(nodes|attributes|pool)\b": (
        "src/tree",
    ),
}


def layers_of(root):
    """The folders of code in the page's first table, in order."""
    table = (root / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", table, re.MULTILINE)
    return [name for name in re.findall(r"`(.*?)`", " ".join(cells)) if "include" not in name]


def layer_of(path):
    parts = path.with_suffix("").parts
    if parts[0] == "include":
        return "io" if parts[2] == "io" else f"src/{HOMES.get(parts[2], parts[2])}"
    return f"src/{parts[1]}" if parts[0] == "src" else parts[0]


def sources(root):
    for folder in ("include", "src", "io", "cli", "python"):
        for file in (root / folder).rglob("*.[ch]"):
            yield file.relative_to(root), file.read_text(encoding="utf-8")


def included(root, path, text):
    """The project's files that `path` includes, from wherever any target would find them."""
    for name in re.findall(r'^\s*#\s*include ["<](.*?)[">]', text, re.MULTILINE):
        for folder in (path.parent, path.parts[0], "include", "src", ".", "io", "cli"):
            if (root / folder / name).is_file():
                yield (root / folder / name).resolve().relative_to(root)
                break


def test_no_include_points_down(project_root):
    rank = {layer: number for number, layer in enumerate(layers_of(project_root))}
    edges = [
        (path, header)
        for path, text in sources(project_root)
        for header in included(project_root, path, text)
    ]
    assert ("src/tree", "src/tokenizer") in {(layer_of(a), layer_of(b)) for a, b in edges}
    assert [
        f"{path} includes {header}"
        for path, header in edges
        if rank[layer_of(header)] > rank[layer_of(path)]
        or (layer_of(path), layer_of(header)) == ("python", "cli")
    ] == []


def test_the_fast_paths_and_the_builder_stay_private(project_root):
    for pattern, allowed in PRIVATE.items():
        users = {layer_of(path) for path, text in sources(project_root) if re.search(pattern, text)}
        assert users == set(allowed), pattern

"""Pickles of edited documents: as markup, or node by node where that reads as another tree."""

from typing import Any

from tagwise import _restore_document
from tagwise._core import Document, Node, parse, parse_fragment

# The place of the parent in the list, counted from 1, then type, name, namespace, data, attributes.
Record = tuple[int, str, str, Any, str, dict[str, str]]

_DOCTYPES = {
    "no-quirks": "<!doctype html>",
    "limited-quirks": '<!doctype html public "-//W3C//DTD XHTML 1.0 Transitional//">',
    "quirks": "",
}


def _list_nodes(document: Document) -> list[Record]:
    records: list[Record] = []
    waiting = [(0, child) for child in reversed(document.children)]
    while waiting:
        parent, node = waiting.pop()
        data = (node.raw or node.html) if node.type == "doctype" else node.data
        records.append((parent, node.type, node.name, node.namespace, data, dict(node.attributes)))
        children = (node if node.content is None else node.content).children
        waiting += [(len(records), child) for child in reversed(children)]
    return records


def restore_tree(
    records: list[Record], quirks: str, context: str | None, options: dict[str, Any]
) -> Document:
    """Pickles name this function. It makes only the edits that any caller can."""
    options = {name: value for name, value in options.items() if name != "guess"}
    if context is None:
        document = parse(_DOCTYPES[quirks], **options)
    else:
        document = parse_fragment("", context, **options)
    for child in document.children:
        child.remove()
    nodes: list[Node] = [document]
    for parent, kind, name, namespace, data, attributes in records:
        made: Node | str = data
        if kind == "element":
            made = document.create_element(name, attributes, namespace=namespace)
        elif kind == "comment":
            made = document.create_comment(data)
        elif kind != "text":
            made = parse(data if kind == "doctype" else f"<?{name} {data}?>").children[0]
        holder = nodes[parent]
        if kind == "text" and holder.first_child is None and holder.type == "element":
            holder.text = data  # the only way into a `script` or a `style`
        else:
            holder.append(made)
        nodes.append(made if isinstance(made, Node) else holder)
    return document


def reduce_edited(
    document: Document, context: str | None, options: dict[str, Any]
) -> tuple[object, ...]:
    markup = document.html
    again = _restore_document(markup, context, options)
    if (again.html, again.quirks) == (markup, document.quirks):
        return _restore_document, (markup, context, options)
    arguments = (_list_nodes(document), document.quirks, context, options)
    restore_tree(*arguments)  # what could not be loaded must not be stored
    return restore_tree, arguments

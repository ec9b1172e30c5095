// For compare_trees.py: each text's tree from DOMParser, in the dump format of html5lib-tests.
(texts) => {
  const prefixes = {
    "http://www.w3.org/2000/svg": "svg ",
    "http://www.w3.org/1998/Math/MathML": "math ",
    "http://www.w3.org/1999/xlink": "xlink ",
    "http://www.w3.org/XML/1998/namespace": "xml ",
    "http://www.w3.org/2000/xmlns/": "xmlns ",
  };

  // In a form or a document, a child's name can hide a property such as `childNodes`.
  const getter = (type, property) => {
    const get = Object.getOwnPropertyDescriptor(type.prototype, property).get;
    return (node) => get.call(node);
  };
  const typeOf = getter(Node, "nodeType");
  const childrenOf = getter(Node, "childNodes");
  const attributesOf = getter(Element, "attributes");
  const namespaceOf = getter(Element, "namespaceURI");
  const localNameOf = getter(Element, "localName");

  function describe(node) {
    switch (typeOf(node)) {
      case Node.TEXT_NODE:
        return `"${node.data}"`;
      case Node.COMMENT_NODE:
        return `<!-- ${node.data} -->`;
      case Node.PROCESSING_INSTRUCTION_NODE:
        return `<?${node.target} ${node.data}?>`;
      case Node.DOCUMENT_TYPE_NODE:
        return node.publicId || node.systemId
          ? `<!DOCTYPE ${node.name} "${node.publicId}" "${node.systemId}">`
          : `<!DOCTYPE ${node.name}>`;
      default:
        return `<${prefixes[namespaceOf(node)] ?? ""}${localNameOf(node)}>`;
    }
  }

  function dumpChildren(parent, indent, lines) {
    for (const node of childrenOf(parent)) {
      lines.push(`${indent}${describe(node)}\n`);
      if (typeOf(node) !== Node.ELEMENT_NODE) continue;
      const attributes = Array.from(attributesOf(node), (attribute) => [
        (prefixes[attribute.namespaceURI] ?? "") + attribute.localName,
        attribute.value,
      ]);
      for (const [name, value] of attributes.sort((a, b) => (a[0] < b[0] ? -1 : 1)))
        lines.push(`${indent}  ${name}="${value}"\n`);
      if (node instanceof HTMLTemplateElement) {
        lines.push(`${indent}  content\n`);
        dumpChildren(node.content, `${indent}    `, lines);
      }
      dumpChildren(node, `${indent}  `, lines);
    }
    return lines;
  }

  const parser = new DOMParser();
  return texts.map((text) => dumpChildren(parser.parseFromString(text, "text/html"), "| ", []).join(""));
}

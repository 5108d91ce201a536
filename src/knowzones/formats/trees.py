"""XML from a user: entities off, and namespaces set aside."""

from lxml import etree

from knowzones.errors import InputError

type Element = etree._Element


def parse(data: bytes, file: str) -> Element:
    """The root, with every tag and attribute under its local name."""
    parser = etree.XMLParser(
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        huge_tree=True,  # One embedded picture can pass the parser's limit on a text.
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except (etree.XMLSyntaxError, ValueError) as error:
        raise InputError(f"the XML is damaged or cut short: {error}", file=file) from error
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError("XML that declares entities is not read", file=file)
    if root.xpath(f"boolean(/*{'/*' * 100})"):
        raise InputError("the XML is nested more than 100 deep", file=file)
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
        for name in [name for name in element.attrib if "}" in name]:
            element.set(name.rpartition("}")[2], element.attrib.pop(name))
    etree.cleanup_namespaces(root)
    return root


def text_at(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def as_html(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", method="html", with_tail=False)

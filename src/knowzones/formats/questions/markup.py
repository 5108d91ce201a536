"""The one way from users' HTML, Markdown and LaTeX to HTML that is safe to show.

A picture is named `image:DIGEST`, and a formula is MathML with its LaTeX in `alttext`.
"""

import re
from collections.abc import Callable
from functools import cache
from html import escape, unescape
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

import lxml.html
import nh3

# The converters load on first use: the question readers see every file, and few need them.
if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BLOCKS = {
    *("p", "div", "br", "hr", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("ul", "ol", "li", "dl", "dt", "dd", "figure", "figcaption"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
TAGS = {
    *BLOCKS,
    *("a", "b", "strong", "i", "em", "u", "s", "strike", "del", "ins", "mark", "small", "span"),
    *("sub", "sup", "code", "kbd", "samp", "tt", "var", "img"),
    *("math", "mrow", "mi", "mn", "mo", "ms", "mtext", "mspace", "mfrac", "msqrt", "mroot"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mmultiscripts", "mprescripts"),
    *("mtable", "mtr", "mtd", "mstyle", "mpadded", "mphantom", "menclose", "semantics"),
}
ATTRIBUTES = {
    "a": {"href"},
    "img": {"src", "alt", "width"},
    "ol": {"start", "type"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
    "math": {"display", "alttext"},
    "mi": {"mathvariant"},
    "mo": {"stretchy", "fence", "form", "lspace", "rspace", "movablelimits", "minsize", "maxsize"},
    "mover": {"accent"},
    "mfrac": {"linethickness"},
    "mspace": {"width"},
    "mstyle": {"displaystyle", "scriptlevel"},
}
PICTURE = re.compile(r"image:[0-9a-f]{64}")
EMBEDDED = {"video": "A video", "audio": "A recording", "iframe": "An embedded page"}
EMBEDDED |= {"object": "An embedded object", "embed": "An embedded object", "svg": "A drawing"}
UNSTORABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A formula holds no second opening mark, so that stray ones cost no long search each.
_TEX = r"((?:(?!(?<!\\)\\[(\[])[^<]|<br>){1,2000}?)"
_FORMULAS = re.compile(
    rf"<(pre|code|math)\b.*?</\1>|<[^>]*>|\\\({_TEX}\\\)|\\\[{_TEX}\\\]|\$\${_TEX}\$\$", re.DOTALL
)


def clean(html: str) -> str:
    """`html` with nothing that runs, styles the page or loads from elsewhere."""
    return nh3.clean(
        UNSTORABLE.sub("", html),
        tags=TAGS,
        attributes=ATTRIBUTES,
        clean_content_tags={"script", "style", "annotation", "annotation-xml"},
        url_schemes={"http", "https", "mailto", "image"},
        attribute_filter=_allowed_address,
    ).strip()


def prepare(html: str, keep_picture: Callable[[str], str], skip: Callable[[str], None]) -> str:
    """Clean HTML with its formulas set. `keep_picture` renames a `src`, or gives "" if it can't."""
    if "<" in html:
        root = _parsed(html)
        for element in list(root.iter("img", *EMBEDDED)):
            if element.tag != "img":
                skip(f"{EMBEDDED[element.tag]} is left out")
                _replace_by_text(element, f"[{EMBEDDED[element.tag]}]")
            elif latex := _equation_in(element):
                _replace_by_text(element, rf"\({latex}\)")
            elif kept := keep_picture(element.get("src", "")):
                element.set("src", kept)
            else:
                _replace_by_text(element, f"[Picture: {element.get('alt') or 'not available'}]")
        html = lxml.html.tostring(root, encoding="unicode")[len("<div>") : -len("</div>")]
    return clean(_FORMULAS.sub(_set_formula, html))


def plain_text(cleaned_html: str) -> str:
    """The words on one line, with each formula as its LaTeX."""
    if "<" not in cleaned_html:
        return " ".join(unescape(cleaned_html).split())
    root = _parsed(cleaned_html)
    for element in list(root.iter("math", "img")):
        words = element.get("alttext") or element.get("alt") or _in_one_line(element)
        _replace_by_text(element, words or "[picture]")
    for element in root.iter(*BLOCKS):
        element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
    return " ".join(root.text_content().split())


def from_text(text: str) -> str:
    return escape(text.strip(), quote=False).replace("\n", "<br>")


def from_markdown(text: str) -> str:
    """HTML that is yet to be prepared."""
    return _markdown().render(text)


def formula(latex: str, *, display: bool = False) -> str:
    """MathML, or the LaTeX itself as code where it cannot be understood."""
    from latex2mathml.converter import convert_to_element

    try:
        math = convert_to_element(latex, display="block" if display else "inline")
        return _serialised(math).replace("<math", f'<math alttext="{escape(latex.strip())}"', 1)
    except Exception:  # The converter's errors share no base class.
        return f"<code>{escape(latex)}</code>"


def _serialised(element: Any) -> str:
    """The converter's own serialiser lets the `<` of a `\\text{}` through as markup."""
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.items())
    inside = escape(unescape(element.text or "")) + "".join(map(_serialised, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"


def _in_one_line(math: Any) -> str:
    """MathML that has no LaTeX beside it. Run together, the digits of a half would read 12."""
    parts = [_in_one_line(part) for part in math]
    grouped = [f"({part})" if len(part) > 1 else part for part in parts]
    if sign := {"mfrac": "/", "msup": "^", "msub": "_", "msubsup": " "}.get(math.tag):
        return sign.join(grouped)
    if math.tag in ("msqrt", "mroot"):
        degree = grouped.pop() if math.tag == "mroot" and grouped else ""
        return f"{degree}√{''.join(grouped)}"
    return (math.text or "").strip() + (" " if math.tag in ("mtable", "mtr") else "").join(parts)


def _set_formula(found: re.Match[str]) -> str:
    _, inline, *displayed = found.groups()
    if latex := inline or displayed[0] or displayed[1]:
        latex = unescape(latex.replace("<br>", " ")).replace("\xa0", " ")
        return formula(latex, display=not inline)
    return found[0]


def _allowed_address(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if PICTURE.fullmatch(value) else None
    if attribute == "href":
        return value if re.match("https?://|mailto:", value, re.IGNORECASE) else None
    return value


def _parsed(html: str) -> Any:
    parser = lxml.html.HTMLParser(huge_tree=True, remove_comments=True)
    # Numeric references could bring back the characters that lxml refuses to be given.
    html = re.sub(
        r"&#\w+;?", lambda r: "" if UNSTORABLE.match(unescape(r[0]) or "\0") else r[0], html
    )
    root = lxml.html.document_fromstring(f"<body>{UNSTORABLE.sub('', html)}", parser).body
    root.tag, root.tail = "div", None
    root.attrib.clear()
    return root


def _replace_by_text(element: Any, text: str) -> None:
    element.tail = UNSTORABLE.sub("", text) + (element.tail or "")
    element.drop_tree()


def _equation_in(image: Any) -> str:
    """Canvas shows a formula as a picture on its own host, and keeps the LaTeX beside it."""
    address = re.search(r"/equation_images/([^?]+)", image.get("src", ""))
    return image.get("data-equation-content") or (unquote(unquote(address[1])) if address else "")


@cache
def _markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.texmath import texmath_plugin

    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # Without these limits, "$5 or $6" would be a formula.
    markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    markdown.use(texmath_plugin, delimiters="brackets")

    def math(_: Any, tokens: Any, at: int, *__: Any) -> str:
        return formula(tokens[at].content, display=tokens[at].type != "math_inline")

    def markup(_: Any, tokens: Any, at: int, *__: Any) -> str:
        """`List<String>` is meant as text."""
        tag = re.match(r"\s*</?([\w-]+)", tokens[at].content)
        known = not tag or tag[1] in TAGS
        return tokens[at].content if known else escape(tokens[at].content)

    for rule in ("inline", "inline_double", "block", "block_label", "block_eqno"):
        markdown.add_render_rule(f"math_{rule}", math)
    for rule in ("html_inline", "html_block"):
        markdown.add_render_rule(rule, markup)
    return markdown

"""Word's equations (Office Math) as MathML."""

import re
from html import escape

from knowzones.formats.trees import Element

# Each structure's MathML element, and the parts that become its arguments.
STRUCTURES = {
    "f": ("mfrac", "num", "den"),
    "sSup": ("msup", "e", "sup"),
    "sSub": ("msub", "e", "sub"),
    "sSubSup": ("msubsup", "e", "sub", "sup"),
    "limLow": ("munder", "e", "lim"),
    "limUpp": ("mover", "e", "lim"),
}
_TOKENS = re.compile(r"(?P<mn>\d+(?:\.\d+)?)|(?P<mi>[^\W\d_])|(?P<mo>\S)")


def mathml(equation: Element) -> str:
    display = ' display="block"' if equation.getparent().tag == "oMathPara" else ""
    return f"<math{display}>{_row(equation)}</math>"


def _row(element: Element | None) -> str:
    parts = [] if element is None else [part for part in element if not part.tag.endswith("Pr")]
    return f"<mrow>{''.join(map(_part, parts))}</mrow>"


def _part(element: Element) -> str:
    def argument(name: str) -> str:
        return _row(element.find(name))

    def setting(name: str, default: str) -> str:
        found = element.find(f"{element.tag}Pr/{name}")
        return escape(default if found is None else found.get("val", default))

    match element.tag:
        case "r":
            return _run(element)
        case "del":
            return ""
        case "f" if setting("type", "") == "noBar":
            return f'<mfrac linethickness="0">{argument("num")}{argument("den")}</mfrac>'
        case tag if tag in STRUCTURES:
            name, *arguments = STRUCTURES[tag]
            return f"<{name}>{''.join(map(argument, arguments))}</{name}>"
        case "sPre":
            scripts = f"<mprescripts></mprescripts>{argument('sub')}{argument('sup')}"
            return f"<mmultiscripts>{argument('e')}{scripts}</mmultiscripts>"
        case "rad":
            return f"<mroot>{argument('e')}{argument('deg')}</mroot>"
        case "nary":
            sign = setting("chr", "∫")
            name = "msubsup" if sign in "∫∬∭∮" else "munderover"
            limits = f"<{name}><mo>{sign}</mo>{argument('sub')}{argument('sup')}</{name}>"
            return limits + argument("e")
        case "d":
            inside = f"<mo>{setting('sepChr', '|')}</mo>".join(map(_row, element.findall("e")))
            opening, closing = setting("begChr", "("), setting("endChr", ")")
            return f"<mrow><mo>{opening}</mo>{inside}<mo>{closing}</mo></mrow>"
        case "acc" | "bar":
            accent = setting("chr", "^") if element.tag == "acc" else "‾"
            return f'<mover accent="true">{argument("e")}<mo>{accent}</mo></mover>'
        case "func":
            return f'{argument("fName")}<mspace width="0.17em"></mspace>{argument("e")}'
        case "m" | "eqArr":
            rows = [row.findall("e") for row in element.findall("mr")]
            rows = rows or [[line] for line in element.findall("e")]
            cells = ("".join(f"<mtd>{_row(cell)}</mtd>" for cell in row) for row in rows)
            return f"<mtable>{''.join(f'<mtr>{row}</mtr>' for row in cells)}</mtable>"
    return _row(element)


def _run(run: Element) -> str:
    text = "".join(each.text or "" for each in run.iter("t"))
    if run.xpath("rPr/nor") or (run.xpath("rPr/sty[@val='p']") and text.isalpha()):
        return f"<mtext>{escape(text)}</mtext>"
    tokens = _TOKENS.finditer(text.replace("-", "−"))
    return "".join(f"<{t.lastgroup}>{escape(t[0])}</{t.lastgroup}>" for t in tokens)

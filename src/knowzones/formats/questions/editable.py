"""A stored question as the Markdown that would give it, for editing in the page."""

import re
from typing import Any

from markdownify import MarkdownConverter


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: Any) -> str:
        # Not square or round brackets: after a backslash they would open a formula.
        text = re.sub(r"[\\`*_$|]|<(?=\S)|&(?=#?\w+;)", r"\\\g<0>", text)
        return re.sub(r"^(?=[#>]|[-+] )", r"\\", re.sub(r"^(\d+)\. ", r"\1\\. ", text))

    def convert_math(self, element: Any, text: str, parent_tags: Any) -> str:
        if not (latex := " ".join(element.get("alttext", "").split())):
            return str(element)
        return f"$${latex}$$" if element.get("display") == "block" else rf"\({latex}\)"

    def convert_img(self, element: Any, text: str, parent_tags: Any) -> str:
        simple = not element.get("width") and re.fullmatch(r"[\w .,-]*", element.get("alt", ""))
        return f"![{element.get('alt', '')}]({element.get('src', '')})" if simple else str(element)

    def convert_table(self, element: Any, text: str, parent_tags: Any) -> str:
        """Markdown's tables always have one header row, and no merged cells or captions."""
        simple = element.find("thead") and not element.select("[colspan], [rowspan], caption")
        return f"\n\n{text.strip() if simple else element}\n\n"

    def convert_u(self, element: Any, text: str, parent_tags: Any) -> str:
        return f"<{element.name}>{text}</{element.name}>"

    convert_sub = convert_sup = convert_strike = convert_u


def to_markdown(cleaned_html: str) -> str:
    return _Converter(heading_style="atx", bullets="-").convert(cleaned_html).strip()

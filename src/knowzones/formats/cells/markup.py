"""Answers and questions that an export holds as HTML."""

import html
import re

import nh3

# An answer such as "a<b" is not HTML, and must not be stripped as if it were.
MARKUP = re.compile(r"</(p|div|span|li|pre|td|h\d)>|<br ?/?>|<img ", re.IGNORECASE)
BREAK = re.compile(r"(</(p|div|li|pre|tr|h\d)>|<br ?/?>)\n?", re.IGNORECASE)


def plain_text(text: str) -> str:
    if not MARKUP.search(text):
        return text
    text = re.sub(r"<img [^>]*>", "[picture]", BREAK.sub("\n", text))
    text = text.replace("<sup>", "^").replace("<sub>", "_")
    return html.unescape(nh3.clean(text, tags=set())).replace("\xa0", " ").strip()

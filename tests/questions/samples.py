"""A small file of each format."""

import base64
import io
import zipfile
from html import escape

from PIL import Image, ImageDraw


def png():
    picture, encoded = Image.new("RGB", (180, 60), "white"), io.BytesIO()
    for at, height in enumerate((35, 10, 55)):
        ImageDraw.Draw(picture).rectangle((10 + 55 * at, 60 - height, 55 + 55 * at, 60), "#14568f")
    picture.save(encoded, "PNG")
    return encoded.getvalue()


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


PNG = png()
STEM = """<p style="color:red" onclick="go()">Which bar is tallest? <script>go()</script>
<img src="$IMS-CC-FILEBASE$/Uploaded%20Media/bars.png?canvas_download=1" alt="Bars">
<img src="https://example.org/far.png" alt="Far">
<img class="equation_image" src="/equation_images/x%255E2"></p>"""


def _field(label, entry):
    pair = f"<fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry>"
    return f"<qtimetadatafield>{pair}</qtimetadatafield>"


def _material(html):
    return f'<material><mattext texttype="text/html">{escape(html)}</mattext></material>'


QTI_1 = f"""<?xml version="1.0"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="a" title="Bars"><section ident="root">
<item ident="i1" title="Tallest"><itemmetadata><qtimetadata>
{_field("question_type", "multiple_answers_question")}{_field("points_possible", "2.5")}
</qtimetadata></itemmetadata>
<presentation>{_material(STEM)}<response_lid ident="r" rcardinality="Multiple"><render_choice>
<response_label ident="1">{_material("first")}</response_label>
<response_label ident="2">{_material("third")}</response_label>
</render_choice></response_lid></presentation>
<resprocessing><respcondition><conditionvar><varequal respident="r">1</varequal></conditionvar>
<displayfeedback linkrefid="f"/></respcondition>
<respcondition><conditionvar><and><not><varequal respident="r">1</varequal></not>
<varequal respident="r">2</varequal></and></conditionvar><setvar action="Set">100</setvar>
</respcondition></resprocessing>
<itemfeedback ident="f">{_material("No.")}</itemfeedback><rubric/></item>
<item ident="i2"><itemmetadata><qtimetadata>{_field("question_type", "text_only_question")}
</qtimetadata></itemmetadata><presentation>{_material("Good luck")}</presentation></item>
<bankentry_item sourcebank_ref="elsewhere" item_ref="i9"/>
</section></assessment></questestinterop>"""

QTI_2 = """<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{0}">
<responseDeclaration identifier="R" cardinality="single" baseType="identifier">
<correctResponse><value>b</value></correctResponse></responseDeclaration>
<itemBody><p>Sort {0}. <img src="../bars.png"/></p>
<choiceInteraction responseIdentifier="R" maxChoices="1"><prompt>How?</prompt>
<simpleChoice identifier="a">Never</simpleChoice>
<simpleChoice identifier="b">Merge<feedbackInline>Yes</feedbackInline></simpleChoice>
</choiceInteraction></itemBody></assessmentItem>"""
TEST_2 = """<assessmentTest title="Sorts"><assessmentItemRef href="items/z.xml"/>
<assessmentItemRef href="items/a.xml"/><assessmentItemRef href="items/gone.xml"/>
</assessmentTest>"""

MOODLE = rf"""<?xml version="1.0" encoding="UTF-8"?>
<!-- question: 0 -->
<quiz><question type="category"><category><text>$course$/top/Sorting</text></category></question>
<question type="multichoice"><name><text>Cost</text></name>
<defaultgrade>2</defaultgrade>
<questiontext format="html"><text><![CDATA[<p>Zoë sorts these in \(\frac{{n(n-1)}}{{2}}\) steps.</p>
<p><img src="@@PLUGINFILE@@/bars.png"></p><pre>for i in range(n):
    swap(a, i, smallest(a, i))  # \(kept\)</pre>
<table><tr><th>Pass</th><th>Swaps</th></tr><tr><td>1</td><td>1</td></tr></table>]]></text>
<file name="bars.png" path="/" encoding="base64">{base64.b64encode(PNG).decode()}</file>
</questiontext><single>true</single>
<answer fraction="50"><text>\(O(n)\)</text></answer>
<answer fraction="100"><text>\(O(n^2)\)</text></answer>
<tags><tag><text>Selection sort</text></tag></tags></question>
<question type="cloze"><questiontext format="html">
<text>A {{2:SHORTANSWER:=heap~list}} has a {{:MC:leaf~=root#Yes}}.</text></questiontext></question>
</quiz>"""

GIFT = """$CATEGORY: top/Sorting

// [tag:Stability]
::Stable:: Which sort is stable, Zoë? {=Merge ~Heap#No ~Quick}

Is List<String> a type\\: yes?{T}

How many swaps? {#1..5}

Broken {=a ~b
"""

AIKEN = """E. coli is a <cell>, Zoë?
A. Yes
B. No
ANSWER: A
Unfinished
A) One
B) Two
Which sort is stable?
A)Heap
B)Merge
ANSWER: B
"""

MARKDOWN = """# Quiz 2

Answer everything.

## Recursion

1. Zoë pays $5 or $6. What is $\\sum_{i=1}^n i$ for a List<String>? (3 points)

   ```python
   1. not_a_question = {}

   a) not_an_option
   ```
   a) $n$
   *b) $n(n+1)/2$

2. Name a stable sort. [2 marks]
Answer: Merge sort
"""


def _paragraph(text, level=None, more=""):
    number = f'<w:pPr><w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr></w:pPr>'
    return f"<w:p>{'' if level is None else number}<w:r><w:t>{text}</w:t></w:r>{more}</w:p>"


_NAMESPACES = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in "wmar")
_EQUATION = """<m:oMath><m:f><m:num><m:r><m:t>x+1</m:t></m:r></m:num><m:den><m:rad><m:deg/>
<m:e><m:r><m:t>2</m:t></m:r></m:e></m:rad></m:den></m:f></m:oMath>
<w:del><w:r><w:t>withdrawn</w:t></w:r></w:del>"""
WORD = {
    "word/document.xml": f"""<w:document {_NAMESPACES}><w:body>{_paragraph("Name: ____")}
{_paragraph("Simplify (2 pts) ", 0, _EQUATION)}{_paragraph("One", 1)}{_paragraph("Two", 1)}
{_paragraph("Answer: B")}
{_paragraph("2. Sort the bars.", more='<w:r><a:blip r:embed="p"/></w:r>')}
<w:p><w:r><w:rPr><w:rFonts w:ascii="Consolas"/></w:rPr><w:t>1. if a &lt; b:</w:t></w:r></w:p>
<w:tbl><w:tr><w:tc>{_paragraph("5")}</w:tc><w:tc>{_paragraph("1")}</w:tc></w:tr></w:tbl>
{_paragraph("Explain why it is stable. (4 pts)")}</w:body></w:document>""",
    "word/numbering.xml": f"""<w:numbering {_NAMESPACES}><w:abstractNum w:abstractNumId="7">
<w:lvl w:ilvl="0"><w:numFmt w:val="decimal"/></w:lvl>
<w:lvl w:ilvl="1"><w:numFmt w:val="lowerLetter"/></w:lvl></w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num></w:numbering>""",
    "word/_rels/document.xml.rels": '<R><Relationship Id="p" Target="media/1.png"/></R>',
    "word/media/1.png": PNG,
}

ARCHIVES = {
    "canvas.zip": {"a/a.xml": QTI_1, "web_resources/Uploaded Media/bars.png": PNG},
    "qti2.zip": {"test.xml": TEST_2, "bars.png": PNG}
    | {f"items/{name}.xml": QTI_2.format(name) for name in "az"},
    "exam.docx": WORD,
}
TEXTS = {"moodle.xml": MOODLE, "gift.txt": GIFT, "aiken.txt": AIKEN, "quiz.md": MARKDOWN}
FILES = {name: zipped(files) for name, files in ARCHIVES.items()}
FILES |= {name: text.encode() for name, text in TEXTS.items()}

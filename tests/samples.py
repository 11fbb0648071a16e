"""One essay, as the files that its writer might save."""

import io
import textwrap
from html import escape

TITLE = "Evening Hours at the Library"
PARAGRAPHS = [
    "Our town should keep its library open in the evenings. Most people who need the building work or study during "
    "the day, so they can’t reach it before it closes at five. Last winter the council tried later hours for two "
    "months, and the number of visitors nearly doubled.",
    "The main objection is cost. Evening hours need two more members of staff, and the café must be heated for "
    "longer. Octopuses have three hearts and can squeeze through very small gaps. However, the library could cover "
    "most of this expense by opening later in the morning, when its rooms are almost empty.",
    "A library is only useful when people can get through its doors. The council should therefore make the “winter "
    "trial” permanent.",
]
TEXT = "\n\n".join([TITLE, *PARAGRAPHS])
TABLE = [["Month", "Visitors"], ["January", "412"], ["February", "530"]]
CODE = "visitors = count(doors, hours=5)"


def markdown():
    first, second, third = PARAGRAPHS
    first = first.replace("evenings", "**evenings**").replace("the council", "[the council](https://example.org/c)")
    table = "| Month | Visitors |\n|---|---|\n| January | 412 |"
    third = textwrap.fill(third.replace("winter trial", "*winter trial*"), 72)
    return "\n\n".join([f"# {TITLE}", first, table, second, f"```python\n{CODE}\n```", third]) + "\n"


def html():
    first, second, third = (f"<p>{escape(paragraph)}</p>\n" for paragraph in PARAGRAPHS)
    rows = "".join(f"<tr><td>{month}</td><td>{count}</td></tr>" for month, count in TABLE)
    return (
        "<!DOCTYPE html><html><head><title>School site</title><style>p {color: red}</style></head><body>"
        f'<header>School site</header><nav><a href="/">Home</a></nav><h1>{TITLE}</h1>'
        f"{first.replace('evenings', '<b>evenings</b>').replace(' Most', chr(10) + '  Most')}<table>{rows}</table>"
        f"{second}<pre>{CODE}</pre><!-- a comment -->{third}<script>track()</script><footer>Imprint</footer>"
    )


def saved(document):
    data = io.BytesIO()
    document.save(data)
    return data.getvalue()


def word():
    import docx

    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Class 8B"
    document.add_heading(TITLE)
    document.add_paragraph(PARAGRAPHS[0])
    for row, cells in zip(document.add_table(3, 2).rows, TABLE, strict=True):
        row.cells[0].text, row.cells[1].text = cells
    document.add_paragraph("")
    document.add_paragraph(PARAGRAPHS[1])
    document.add_paragraph(PARAGRAPHS[2])
    return saved(document)


def pdf(size=(595, 842), columns=1, encrypt=None, extras=True, **style):
    """With a running head and page numbers. `style` is that of the paragraphs."""
    from reportlab import platypus
    from reportlab.lib.styles import ParagraphStyle

    def furniture(canvas, document):
        canvas.setFont("Times-Roman", 9)
        canvas.drawString(40, size[1] - 14, "Class 8B")
        canvas.drawString(size[0] / 2, 10, f"Page {document.page}")

    body = ParagraphStyle("body", **{"fontName": "Times-Roman", "fontSize": 12, "leading": 15} | style)
    title = ParagraphStyle("title", fontName="Times-Bold", fontSize=16, leading=20, spaceAfter=8)
    story = [platypus.Paragraph(TITLE, title), *(platypus.Paragraph(text, body) for text in PARAGRAPHS)]
    if extras:
        story.insert(3, platypus.Preformatted(CODE, ParagraphStyle("code", fontName="Courier")))
        story.insert(2, platypus.Table(TABLE, colWidths=80))
    width = (size[0] - 80) / columns
    frames = [platypus.Frame(40 + column * width, 40, width, size[1] - 80) for column in range(columns)]
    data = io.BytesIO()
    template = platypus.PageTemplate(frames=frames, onPage=furniture)
    platypus.BaseDocTemplate(data, pagesize=size, pageTemplates=[template], encrypt=encrypt).build(story)
    return data.getvalue()


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book

import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest
from docx.oxml.parser import parse_xml
from fpdf import FPDF

from deskhand import DeskhandError
from deskhand.files import archives
from deskhand.files.documents import reader
from deskhand.files.documents.reader import read_document
from tests.support.documents import Handbook, write_pdf

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RETURNS = ("Returns", "Unopened goods may be returned within 14 days of their delivery to you.")
DELIVERY = ("Delivery", "Delivery is free for all orders that are worth 150 pounds or more.")


def cut(path):
    return [(each.section, each.text) for each in read_document(path).passages]


def refusal(path):
    with pytest.raises(DeskhandError) as refused:
        read_document(path)
    return refused.value.message


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


MARKDOWN = """---
owner: finance
---
# Terms

Read **all** of [this](https://acme.example),
café owners. <!-- a note --> ~~Old rule.~~

## Fees

| Service | Fee |
|---|---|
| Late payment | £12 |

## Steps

3. Call us
   - by phone
4. Wait

```
# not a heading
```

# Appendix
"""


@pytest.mark.parametrize(
    "content",
    [
        MARKDOWN,
        "\ufeff" + MARKDOWN.replace("\n", "\r\n"),
        MARKDOWN.replace("é", "e\u0301"),
        MARKDOWN.replace("# ", "#\xa0"),
    ],
    ids=["clean", "windows", "decomposed", "pasted"],
)
def test_markdown_is_cut_at_its_headings(saved, content):
    assert cut(saved("terms.MD", content)) == [
        ("Terms", "Read all of this, café owners."),
        ("Terms > Fees", "Service: Late payment; Fee: £12"),
        ("Terms > Steps", "3. Call us\n  - by phone\n4. Wait\n\n# not a heading"),
        (None, "Appendix"),
    ]


def test_html_loses_its_scripts_and_the_site_around_it(saved):
    page = """<?xml version="1.0" encoding="utf-8"?><html><head><style>p {}</style></head><body>
    <header>Acme intranet</header><nav>Home</nav><div class="top breadcrumb">Home / Fees</div>
    <h1>Fees<a class="headerlink">¶</a></h1><script>track()</script>
    <p>Pay&nbsp;<b>£1</b>2<sup>1</sup> now<span hidden>secret</span>.<br>Or later.
    <table><tr><th>Zone<th>Size<th>Fee
    <tr><td rowspan=2>North<td>Small<td>5<tr><td>Large<td>9</table>
    <footer>Copyright</footer></body></html>"""
    rows = "Zone: North; Size: Small; Fee: 5\nZone: North; Size: Large; Fee: 9"
    assert cut(saved("fees.html", page)) == [("Fees", f"Pay £12^1 now.\nOr later.\n\n{rows}")]


@pytest.mark.parametrize(
    "page",
    [
        "<!doctype html><title>Acme</title><section><h1>Fees</h1><p>None.</p></section>",
        "<html><body><h1>Fees</h1></body></html><p>None.</p>",
        "<h1><button>Fees</button></h1><p>None.</p><button>Print</button>",
    ],
    ids=["without a body tag", "after its end", "folded"],
)
def test_html_keeps_all_that_a_browser_shows(saved, page):
    assert cut(saved("fees.html", page)) == [("Fees", "None.")]


def test_a_placeholder_in_markdown_is_text_and_hides_nothing(saved):
    text = "Dear <title> <your name>,<br>pay <b>now</b>.\n\n<signature>\n\n# Fees\n\nNone."
    assert cut(saved("letter.md", text)) == [
        (None, "Dear <title> <your name>,\npay now.\n\n<signature>"),
        ("Fees", "None."),
    ]


def test_a_table_that_lays_out_a_page_keeps_its_headings(saved):
    page = "<table><tr><td><h2>Fees</h2>None.</td></tr><tr><td>Really.</td></tr></table>"
    assert cut(saved("fees.htm", page)) == [("Fees", "None.\n\nReally.")]


def test_deep_html_is_read_whole_or_refused(saved):
    assert cut(saved("deep.html", "<div>" * 500 + "The end.")) == [(None, "The end.")]
    assert "nested too deeply" in refusal(saved("deeper.html", "Start" + "<div>" * 5000 + "End"))


def test_plain_text_is_unwrapped_and_keeps_its_lists(saved):
    wrapped = "Unopened goods may be returned to the warehouse within 14\ndays of delivery."
    text = f"Terms\n=====\n\nRETURNS\n  \n{wrapped}\n\n- tea\n- coffee\n"
    assert cut(saved("terms.txt", text)) == [
        ("Terms > RETURNS", wrapped.replace("\n", " ") + "\n\n- tea\n- coffee")
    ]


def test_a_heading_in_capitals_needs_no_empty_line_under_it(saved):
    body = "ITEM    FEE\nTea     5\n\nIBAN: GB12\nBank: Tern\n\nDO NOT STACK\nthe crates."
    assert cut(saved("terms.txt", f"RETURNS\nNone.\n\nFEES\nAs follows.\n\n{body}")) == [
        ("RETURNS", "None."),
        ("FEES", f"As follows.\n\n{body}"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        " ".join(f"Rule {n} says that fees are paid monthly." for n in range(200)),
        " ".join(f"XQ{n}-7Z/{n * 37}" for n in range(500)),
        "返品は十四日以内に限ります。" * 100,
        "z" * 5000,
        "a" + " " * 5000 + "b",
    ],
    ids=["prose", "codes", "japanese", "unbroken", "spaces"],
)
def test_a_long_paragraph_is_cut_small_and_loses_nothing(saved, text):
    parts = [part for _, part in cut(saved("long.txt", text))]
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")
    assert max(map(len, parts)) <= 900
    assert all(part[-1] == text[-1] for part in parts if text[-1] in ".。")


def test_every_row_of_a_long_table_names_its_columns(saved):
    rows = "".join(f"| Item {n} | {n}.50 |\n" for n in range(100))
    parts = cut(saved("prices.md", f"| Name | Price |\n|-|-|\n{rows}"))
    assert len(parts) > 1
    lines = [line for _, part in parts for line in part.splitlines()]
    assert lines == [f"Name: Item {n}; Price: {n}.50" for n in range(100)]


def test_word_keeps_headings_numbers_and_tables_in_order(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_heading("Terms", 0)
    document.add_heading("Fees", 1)
    table = document.add_table(3, 3)
    values = ["Zone", "Size", "Fee", "North", "Small", "5", "", "Large", "9"]
    for position, value in enumerate(values):
        table.cell(*divmod(position, 3)).text = value
    table.cell(1, 0).merge(table.cell(2, 0))
    document.add_paragraph().add_run("How to pay").bold = True
    for text, style in (("Call", "List Number"), ("Pay", "List Number"), ("Smile", "List Bullet")):
        document.add_paragraph(text, style)
    document.save(tmp_path / "terms.docx")
    assert cut(tmp_path / "terms.docx") == [
        ("Terms > Fees", "Zone: North; Size: Small; Fee: 5\nZone: North; Size: Large; Fee: 9"),
        ("Terms > Fees > How to pay", "1. Call\n2. Pay\n- Smile"),
    ]


def test_word_is_read_with_its_tracked_changes_accepted(tmp_path):
    document = docx.Document()
    changed = f"""<w:sdt {W}><w:sdtContent><w:p><w:r><w:t xml:space="preserve">Pay in </w:t></w:r>
        <w:del><w:r><w:delText>60</w:delText></w:r></w:del><w:ins><w:r><w:t>30</w:t></w:r></w:ins>
        <w:r><w:rPr><w:vanish/></w:rPr><w:t>hidden</w:t></w:r>
        <w:hyperlink><w:r><w:tab/><w:t>days.</w:t></w:r></w:hyperlink>
        </w:p></w:sdtContent></w:sdt>"""
    document.element.body.insert(0, parse_xml(changed))
    document.save(tmp_path / "terms.docx")
    assert cut(tmp_path / "terms.docx") == [(None, "Pay in 30 days.")]


def test_a_words_footnote_stays_with_its_sentence(tmp_path):
    document = docx.Document()
    run = document.add_paragraph().add_run("Delivery is free.")
    run.element.append(parse_xml(f'<w:footnoteReference {W} w:id="2"/>'))
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>Not to islands.</w:t></w:r></w:p></w:footnote>'
    notes = docx.opc.part.Part(
        docx.opc.packuri.PackURI("/word/footnotes.xml"),
        docx.opc.constants.CONTENT_TYPE.WML_FOOTNOTES,
        f"<w:footnotes {W}>{note}</w:footnotes>".encode(),
    )
    document.part.relate_to(notes, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(tmp_path / "terms.docx")
    assert cut(tmp_path / "terms.docx") == [(None, "Delivery is free. [Not to islands.]")]


def test_a_pdf_gives_pages_and_headings_without_its_running_lines(tmp_path):
    document = read_document(write_pdf(tmp_path / "terms.pdf", RETURNS, DELIVERY))
    found = [(each.page, each.section, each.text) for each in document.passages]
    assert found == [(1, *RETURNS), (2, *DELIVERY)]
    assert (document.pages, document.warning) == (2, None)


def test_a_pdfs_paragraphs_are_joined_and_its_table_keeps_its_header_on_every_page(tmp_path):
    pdf, prose = Handbook(), " ".join(["Prices hold until the end of the calendar year."] * 5)
    pdf.add_page()
    pdf.write_text("Prices", 16, "B")
    pdf.write_text(prose)
    with pdf.table([("Item", "Price"), *((f"Tea {n}", f"{n}.50") for n in range(80))]):
        pass
    pdf.output(tmp_path / "prices.pdf")
    passages = read_document(tmp_path / "prices.pdf").passages
    lines = [line for each in passages for line in each.text.splitlines() if line]
    assert lines == [prose, *(f"Item: Tea {n}; Price: {n}.50" for n in range(80))]
    assert {(each.section, each.page) for each in passages} == {("Prices", n) for n in (1, 2, 3)}


def test_lines_that_only_resemble_a_running_header_are_kept(tmp_path):
    pdf = FPDF()
    pdf.set_font("Helvetica", size=11)
    lines = [f"Rule {number} allows a refund" for number in (1, 2, 3)]
    for line in lines:
        pdf.add_page()
        pdf.cell(text=line)
    pdf.output(tmp_path / "rules.pdf")
    assert cut(tmp_path / "rules.pdf") == [(None, line) for line in lines]


def test_scanned_pages_among_others_are_named(tmp_path):
    document = read_document(write_pdf(tmp_path / "mixed.pdf", RETURNS, None, None, DELIVERY, None))
    assert [each.page for each in document.passages] == [1, 4]
    assert document.warning.startswith("mixed.pdf has scanned pages (2-3, 5), which were not read.")


def test_a_pdf_that_opens_without_a_password_is_read(tmp_path):
    assert cut(write_pdf(tmp_path / "a.pdf", RETURNS, DELIVERY, password="")) == [RETURNS, DELIVERY]


def test_pdfs_that_cannot_be_read_are_named_with_the_reason(tmp_path, saved):
    assert refusal(write_pdf(tmp_path / "a.pdf", None, None)).startswith("a.pdf is scanned")
    locked = write_pdf(tmp_path / "b.pdf", RETURNS, password="secret")
    assert refusal(locked).startswith("b.pdf is encrypted")
    whole = write_pdf(tmp_path / "c.pdf", RETURNS).read_bytes()
    assert refusal(saved("c.pdf", whole[:300])).startswith("c.pdf is damaged")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.pdf", b"", "is empty"),
        ("a.md", b" \n\n", "is empty"),
        ("a.html", b"<script>go()</script>", "is empty"),
        ("a.txt", "café".encode("cp1252"), "is not UTF-8"),
        ("a.md", "tea".encode("utf-16"), "is not UTF-8"),
        ("a.html", "tea".encode("utf-16-le"), "is not UTF-8"),
        ("a.docx", b"PK\x03\x04 and no more", "is damaged"),
        ("a.docx", b"PK\x05\x06" + bytes(18), "is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "is encrypted"),
        ("a.doc", b"text", "is not in a format that can be read"),
    ],
)
def test_other_documents_that_cannot_be_read_are_named_too(saved, name, content, reason):
    assert refusal(saved(name, content)).startswith(f"{name} {reason}")


def test_documents_beyond_a_limit_are_refused(tmp_path, saved, monkeypatch):
    monkeypatch.setattr(reader, "MAX_TEXT_BYTES", 10)
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("word/document.xml", " " * 2000)
    assert refusal(saved("a.txt", "x" * 11)).startswith("a.txt has 11 bytes, and the limit is 10.")
    assert refusal(tmp_path / "a.docx").startswith("a.docx unpacks to 2,000 bytes")


def test_a_pdf_is_not_blamed_where_its_reader_cannot_start(tmp_path, monkeypatch):
    path = write_pdf(tmp_path / "terms.pdf", RETURNS)
    for program in ("false", str(tmp_path / "gone")):
        monkeypatch.setattr(sys, "executable", program)
        with pytest.raises(DeskhandError, match="did not start") as raised:
            read_document(path)
        assert raised.value.code == "failed"


def test_a_python_that_prints_as_it_starts_reads_pdfs_too(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('Hello')")
    monkeypatch.syspath_prepend(tmp_path)
    assert read_document(write_pdf(tmp_path / "terms.pdf", RETURNS)).pages == 1


def test_pdfs_can_be_read_on_several_threads(tmp_path):
    path = write_pdf(tmp_path / "terms.pdf", RETURNS, DELIVERY)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(cut, [path] * 40)) == [[RETURNS, DELIVERY]] * 40

"""Makes PDF files for tests."""

from fpdf import FPDF
from PIL import Image


class Handbook(FPDF):
    """A PDF with a running header and page numbers."""

    def header(self):
        self.set_font("Helvetica", size=9)
        self.cell(text="Acme Ltd - Confidential", new_x="LMARGIN", new_y="NEXT")
        self.ln(12)

    def footer(self):
        self.set_y(-15)
        self.set_font("Helvetica", size=9)
        self.cell(text=f"Printed for staff. Page {self.page_no()} of {{nb}}")

    def write_text(self, text, size=11, style=""):
        self.set_font("Helvetica", style, size)
        self.multi_cell(0, size / 2, text, new_x="LMARGIN", new_y="NEXT")
        self.ln(4)

    def scan(self):
        self.add_page()
        self.image(Image.new("L", (20, 28), 200), x=0, y=0, w=210, h=297)


def write_pdf(path, *pages, password=None):
    """Each page is a heading with its text, or None for a scanned one."""
    pdf = Handbook()
    if password is not None:
        pdf.set_encryption(owner_password="owner", user_password=password)
    for page in pages:
        if page is None:
            pdf.scan()
        else:
            pdf.add_page()
            pdf.write_text(page[0], 16, "B")
            pdf.write_text(page[1])
    pdf.output(path)
    return path

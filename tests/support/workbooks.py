"""Workbooks, from a mapping of sheets' names to their rows."""

import io
import zipfile
from xml.sax.saxutils import escape

import openpyxl

_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)


def write_workbook(path, sheets, edit=str):
    """`edit` may change the XML of each part."""
    parts = _ods(sheets) if path.suffix == ".ods" else _xlsx(sheets)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, xml in parts.items():
            archive.writestr(name, edit(xml))
    return path


def _xlsx(sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if value == "" else value for value in row])
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def _ods(sheets):
    def cell(value):
        if not isinstance(value, str):
            return f"<table:table-cell><text:p>{value}</text:p></table:table-cell>"
        text = "".join(f"<text:p>{escape(line)}</text:p>" for line in value.split("\n"))
        filled = f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return filled if value else "<table:table-cell/>"

    def table(name, rows):
        each = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        # LibreOffice fills a sheet out to its last row like this.
        rest = '<table:table-row table:number-rows-repeated="1048000">'
        rest += '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
        return f'<table:table table:name="{name}">{"".join(each)}{rest}</table:table>'

    tables = "".join(table(*each) for each in sheets.items())
    content = f"<office:document-content {_NAMESPACES}>{tables}</office:document-content>"
    return {"content.xml": content}

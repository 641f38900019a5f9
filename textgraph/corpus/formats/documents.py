"""Files that hold one text each."""

import re
from contextlib import closing
from pathlib import Path
from typing import Any

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.formats.decoding import encoding_in, read_past_damage
from textgraph.corpus.formats.file_checks import check_file, check_unpacked_size, parsing
from textgraph.corpus.formats.markup import html_text, parse_html

DOCUMENT_SUFFIXES = (".txt", ".md", ".markdown", ".docx", ".pdf")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_WORD_BREAKS = {_WORD + tag: mark for tag, mark in _WORD_MARKS.items()}
_WORD_PART_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_WORD_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
# A page wraps Chinese in the middle of words; PDFium marks English words that were hyphenated.
_PDF_WRAP = re.compile("(?<=[\u4e00-\u9fff])\n(?=[\u4e00-\u9fff])|[\x02\ufffe]")


def read_document(path: Path, encoding: str | None = None) -> str:
    check_file(path, limits.MAX_DOCUMENT_BYTES)
    read = {".pdf": _read_pdf, ".docx": _read_docx}.get(path.suffix.lower())
    text = (read(path) if read else read_past_damage(path, encoding)).strip()
    limits.check_size(path, len(text), limits.MAX_TEXT_CHARS, "characters")
    return text


def _read_pdf(path: Path) -> str:
    import pypdfium2

    pages, length = [], 0
    with parsing(path, "a PDF"), closing(pypdfium2.PdfDocument(path)) as document:
        for page in document:
            with closing(page), closing(page.get_textpage()) as layer:
                pages.append(layer.get_text_range())
            length += len(pages[-1])
            limits.check_size(path, length, limits.MAX_TEXT_CHARS, "characters or more")
    text = _PDF_WRAP.sub("", "\n".join(pages).replace("\r\n", "\n"))
    if not text.strip():
        raise TextGraphError(f"{path} has no text layer; it is probably a scan. Run it through OCR first.")
    return text


def _read_docx(path: Path) -> str:
    import docx

    with parsing(path, "a Word document"):
        check_unpacked_size(path, limits.MAX_UNPACKED_DOCX_BYTES)
        document = docx.Document(str(path))
        body = document.element.body
        for unseen in list(body.iter(_WORD_FALLBACK, f"{_WORD}moveFrom", f"{_WORD}pPr", f"{_WORD}rt")):
            unseen.clear()  # second copies of text boxes and moved text, tab stops, and pinyin guides
        # Walking the XML reaches tables, text boxes and tracked insertions, which `paragraphs` leaves out.
        return "".join(
            _embedded_text(path, document.part.related_parts[node.get(_WORD_PART_ID)])
            if node.tag == f"{_WORD}altChunk"
            else _WORD_BREAKS.get(node.tag, node.text or "")
            for node in body.iter(f"{_WORD}t", f"{_WORD}altChunk", *_WORD_BREAKS)
        )


def _embedded_text(path: Path, part: Any) -> str:
    """Websites export to Word by wrapping a web page, which Word converts on opening."""
    import email

    content, kind, charset = part.blob, part.content_type, None
    if kind in ("message/rfc822", "multipart/related"):
        page = next(inner for inner in email.message_from_bytes(content).walk() if not inner.is_multipart())
        content, kind, charset = page.get_payload(decode=True), page.get_content_type(), page.get_content_charset()
    if "html" not in kind and kind != "text/plain":
        raise TextGraphError(f"{path} embeds its text in another form ({kind}). Open it in Word and save it again.")
    text = content.decode(encoding_in(content, path, charset))
    return "\n" + (html_text(parse_html(text)) if "html" in kind else text)

"""Files that hold one text each."""

import re
from contextlib import closing
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.decoding import read_text
from textgraph.corpus.files import check_file, check_unpacked_size, parsing

DOCUMENT_SUFFIXES = (".txt", ".md", ".markdown", ".docx", ".pdf")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_BREAKS = {f"{_WORD}p": "\n", f"{_WORD}br": "\n", f"{_WORD}tab": "\t", f"{_WORD}noBreakHyphen": "-"}
_WORD_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
# A page wraps Chinese in the middle of words; PDFium marks English words that were hyphenated.
_PDF_WRAP = re.compile("(?<=[\u4e00-\u9fff])\n(?=[\u4e00-\u9fff])|[\x02\ufffe]")


def read_document(path: Path) -> str:
    check_file(path, limits.MAX_DOCUMENT_BYTES)
    text = {".pdf": _read_pdf, ".docx": _read_docx}.get(path.suffix.lower(), read_text)(path).strip()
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
        body = docx.Document(str(path)).element.body
    for repeat in list(body.iter(_WORD_FALLBACK, f"{_WORD}moveFrom", f"{_WORD}pPr")):
        repeat.clear()  # second copies of text boxes and moved text, and tab stops
    # Walking the XML reaches tables, text boxes and tracked insertions, which `paragraphs` leaves out.
    return "".join(_WORD_BREAKS.get(node.tag, node.text or "") for node in body.iter(f"{_WORD}t", *_WORD_BREAKS))

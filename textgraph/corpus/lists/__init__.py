"""The files of a corpus that hold no texts: its classes, links and word lists."""

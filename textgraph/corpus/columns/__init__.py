"""Choosing the columns that hold a table's texts, labels, ids and links, and reading their cells."""

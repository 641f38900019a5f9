"""The papers' networks, one file each, and their trainer."""

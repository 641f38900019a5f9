"""What is saved: the file format, its schema and migrations, and the work folder."""

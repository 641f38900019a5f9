"""HTTP: the server for programs, and the app for people."""

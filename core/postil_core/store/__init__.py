"""The record: SQLite, and the only package that writes SQL."""

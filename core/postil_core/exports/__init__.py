"""Export: memories as a file that people can read, and that an import loses nothing of."""

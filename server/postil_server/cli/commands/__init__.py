"""How each operation is typed and shown. A module here has the name of the feature whose rows it serves."""

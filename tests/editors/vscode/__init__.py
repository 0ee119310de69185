"""A package, so that pytest keeps one window for all its modules and closes it after the last."""

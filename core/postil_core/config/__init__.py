"""Finding the store, and the settings in the user's and the store's config files."""

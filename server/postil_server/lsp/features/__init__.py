"""What the sidecar does. Each module has `register(server)`, and none depends on another."""

"""The sidecar: `postil lsp`, which editors talk to."""

"""`python -m postil_server` is the `postil` command, for where its script is not on PATH."""

from postil_server.cli.main import main

if __name__ == "__main__":
    main()

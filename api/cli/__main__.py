"""`python -m api.cli` is the same as `table-referee`."""

from api.cli.app import main

if __name__ == "__main__":
    main()

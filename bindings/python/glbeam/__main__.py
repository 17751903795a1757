"""`python -m glbeam` is the `glbeam` command."""

from ._program import main

if __name__ == "__main__":
    main()

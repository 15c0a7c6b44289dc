"""The public functions: they turn text and names into objects and call the layers below."""

"""The `hazari` command: flags in, a call, a view out."""

"""`hazari serve`: the page and the HTTP API, which call the functions of `_api`."""

match = tournament = sweep = lambda: None  # placeholder: overwrite this file

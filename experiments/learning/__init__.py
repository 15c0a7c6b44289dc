"""How the models are trained, and how much a best reply gains against them."""

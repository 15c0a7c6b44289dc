"""What a table, a tournament and a sweep come to, as rows of figures."""

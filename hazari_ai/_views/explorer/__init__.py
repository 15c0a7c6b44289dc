"""The hand explorer: a page (explorer.js, explorer.css) and the kernel's side of it."""

"""One run over a class: what to test again, and what to write."""

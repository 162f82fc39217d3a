"""The program that grades inside Gradescope's container."""

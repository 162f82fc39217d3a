"""What runs on the student's own machine: pytest's summary, watch mode, hints and handing in."""

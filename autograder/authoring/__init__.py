"""For the people who write a course: generating, releasing, translating and verifying it."""

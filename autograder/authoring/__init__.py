"""For the people who write a course: generating, translating and verifying it."""

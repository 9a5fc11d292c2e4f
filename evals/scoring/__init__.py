"""Running a reader over claims with a key, recording what it said, and grading that."""

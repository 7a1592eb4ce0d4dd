"""From an assignment's source folder to what the judge and the students need."""

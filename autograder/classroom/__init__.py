"""A whole class: who handed in what, stored results, staff marks and publishing."""

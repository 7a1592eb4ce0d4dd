"""The boundary: the closed set of types that a submission and the judge exchange."""

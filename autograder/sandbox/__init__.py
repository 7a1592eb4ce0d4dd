"""The untrusted side: it shares a process with student code, and so holds no secret."""

"""The untrusted side: everything here shares a process with student code, and so holds no secret."""

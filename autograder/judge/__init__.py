"""The trusted side: asks a submission questions, and compares its answers with the reference."""

"""Canvas, Moodle, Blackboard and Brightspace."""

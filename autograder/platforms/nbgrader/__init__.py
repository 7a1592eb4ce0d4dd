"""An nbgrader course: exporting to it, and filling its gradebook."""

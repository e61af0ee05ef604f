"""Multi-objective NEAT (Künzel and Meyer-Nieberg, 2020). Every objective here is minimised."""

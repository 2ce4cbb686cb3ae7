"""`sayso serve`: the approver's page and the task pages. It needs the `lane` extra. See docs/lane.md."""

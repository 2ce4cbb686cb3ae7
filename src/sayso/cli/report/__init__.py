"""Results, written out for people and for programs. Text from a transcript is masked on its way through."""

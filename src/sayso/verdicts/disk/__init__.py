"""What the matchers share about the disk.

Two rules hold throughout. The disk shows no author, so a change counts against the agent only if a call accounts for
it. And it shows one place at one time, so it refutes only work that was done here and has not been put aside since.
"""

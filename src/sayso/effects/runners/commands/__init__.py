"""From a command line to the checks that it runs."""

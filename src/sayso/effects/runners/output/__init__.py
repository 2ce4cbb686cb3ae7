"""From printed output to the results that it reports."""

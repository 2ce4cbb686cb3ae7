"""What stands behind `import sayso`. Only the names in `sayso.__all__` are public."""

"""`gridway stress`: its flags and its report."""

"""`gridway stress`: its options and its report."""

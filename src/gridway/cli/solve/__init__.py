"""`gridway solve`: its flags, its work on each file, and its report."""

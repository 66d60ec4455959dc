"""`gridway field`."""

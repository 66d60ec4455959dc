"""Grid and Field, and the file of a saved grid."""

"""Grid, Field, and the file format of a saved grid."""

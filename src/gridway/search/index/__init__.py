"""The index of a prepared grid."""

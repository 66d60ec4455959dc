"""GeoTIFF in, and GeoJSON out."""

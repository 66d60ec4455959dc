"""Geographic data: reads rasters and points, and writes GeoTIFF and GeoJSON."""

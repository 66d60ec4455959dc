"""One kind of output a module."""

"""Reading a maze from a picture."""

"""From text to a maze's characters, and what they mean."""

"""Many travellers who never collide. It is loaded on first use, and nothing below it depends on it."""

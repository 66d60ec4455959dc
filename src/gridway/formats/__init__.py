"""File readers. `loading` detects the format and calls the right one."""

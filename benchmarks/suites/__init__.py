"""One file a suite, found by its name. Each has `run(options) -> str`, which returns Markdown tables."""

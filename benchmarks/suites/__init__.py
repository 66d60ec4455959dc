"""One file a suite. Its docstring is a title and a method, and its `run(options)` returns Markdown tables."""

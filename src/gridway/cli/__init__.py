"""The `gridway` command, with one module or package per subcommand. No other package mentions flags."""

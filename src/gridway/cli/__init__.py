"""The gridway command, one file a subcommand."""

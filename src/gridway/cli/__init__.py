"""The gridway command, one file or folder a subcommand. Nothing else spells a flag."""

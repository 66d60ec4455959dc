"""Parses text into a maze's characters, and gives them their meaning."""

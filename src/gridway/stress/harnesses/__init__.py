"""Compiling a C++ or Java function into a program that calls it."""

"""A small process that runs a program within limits, and then stops every process that the program started.

It is imported separately from gridway and uses only the standard library. It reads one JSON request per line, and
replies with one line. It runs between gridway and the program for three reasons:

- A child's peak memory includes its parent's, so the parent must be small.
- On Linux and Windows it can find every process that the program started, even a detached one.
- When gridway ends for any reason, the supervisor's input closes and it stops the program.
"""

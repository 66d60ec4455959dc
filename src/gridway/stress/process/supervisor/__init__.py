"""A small process that runs a program within limits, and leaves nothing of it behind.

It is imported apart from gridway and uses the standard library alone. Each line of its input is a JSON request, and
gets one line in reply. It stands between gridway and the program for three reasons: a child's peak memory counts its
parent's, so the parent must be small; on Linux and Windows it can find all that the program started, however that was
detached; and when gridway ends in any way, its input closes and it stops the program.
"""

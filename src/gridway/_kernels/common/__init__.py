"""Base classes, queues and buffers that the kernels share."""

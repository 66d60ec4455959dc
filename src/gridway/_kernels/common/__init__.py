"""What the kernels share: their base classes, queues and buffers."""

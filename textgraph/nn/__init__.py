"""Graph layers: compiled kernels on the CPU, plain torch operations on a GPU."""

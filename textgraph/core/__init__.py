"""What every other package builds on: data types, the label space, errors and compiled kernels."""

"""What every model needs once: checks of input, compiled loops, BLAS threads and progress bars."""

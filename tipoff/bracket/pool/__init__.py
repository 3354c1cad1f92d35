"""Bracket pools: the entries most likely to win one, and the standings once games start."""

# The environment for a process that runs a pool job. Its matrix products are too small to gain from threads, and on a
# busy machine threads that wait for each other make it several times slower.
ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1")

from time import perf_counter


def best_of(function, repeats=3):
    """The shortest of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        function()
        times.append(perf_counter() - start)
    return min(times)

"""Long loops: spreading them over the cores, and showing how far they are."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Progress(Protocol):
    """Wraps a loop's items to report on it, as ``tqdm.tqdm`` does."""

    def __call__(self, items: Sequence[T], description: str, /) -> Iterable[T]: ...


def silent(items: Sequence[T], description: str, /) -> Iterable[T]:
    """The `Progress` that shows nothing."""
    return items


@cache
def cores() -> int:
    """The cores that this process may use; joblib's count respects a container's quota."""
    from joblib import cpu_count

    return cpu_count()


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """NumPy and SciPy each bring a BLAS. On mid-sized matrices, one's idle threads spin and starve the other's."""
    return _thread_pools().limit(limits=1, user_api="blas")


def thread_map(
    function: Callable[[T], R], items: Sequence[T], progress: Progress = silent, description: str = ""
) -> list[R]:
    """Apply a function that releases the GIL to every item, on all cores, keeping the order."""
    if len(items) < 2 or cores() == 1:
        return [function(item) for item in progress(items, description)]
    # joblib.Parallel polls for results every 10 ms, which is longer than many of these loops take.
    pool = ThreadPoolExecutor(cores())
    try:
        return [future.result() for future in progress([pool.submit(function, x) for x in items], description)]
    finally:
        pool.shutdown(cancel_futures=True)

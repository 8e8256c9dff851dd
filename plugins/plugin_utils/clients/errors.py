from ..plans.outcome import Cause, Failure


class CallError(Exception):
    """A call that did not work. Its message goes into status, under the rules of `Failure`."""

    def __init__(self, message: str, cause: Cause = "unavailable", status: int = 0, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status = status
        self.failure = Failure(cause=cause, message=message, retry_after=retry_after)

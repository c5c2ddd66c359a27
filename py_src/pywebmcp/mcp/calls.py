"""Starts, resumes and abandons the calls that a session's requests run in the pipeline."""

from ..core.call import Call
from ..core.pipeline import Pipeline
from . import input_required
from .connection import Connection
from .input_required import Later, SuspendedCalls
from .legacy_client import LegacyClient
from .pending_call import PendingCall
from .request import Request
from .request_context import RequestContext


def can_suspend(request: Request) -> bool:
    return request.revision.modern and request.method in input_required.METHODS


class Calls:
    def __init__(
        self, pipeline: Pipeline, connection: Connection, client: LegacyClient, later: Later
    ) -> None:
        self._pipeline = pipeline
        self._connection = connection
        self._client = client
        self._later = later
        self._suspended = SuspendedCalls(later, PendingCall.abandon)

    def begin(self, request: Request) -> Call:
        """Return a call whose outcome is the response to a request."""
        context: RequestContext
        if can_suspend(request):
            context = PendingCall(request, self._connection, self._client, self._suspended, self._later)
        else:
            context = RequestContext(request, self._connection, self._client)
        call = request.call = self._pipeline.begin(context, context.finish)
        call.on_cancel(context.close)
        return call

    def resume(self, retry: Request) -> None:
        """Continue the suspended call that a request's `requestState` names."""
        pending_call, responses = self._suspended.resume(retry.method, retry.params)
        pending_call.resume(retry, responses)

    def abandon_suspended(self) -> None:
        self._suspended.abandon_all()

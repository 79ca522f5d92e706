"""What may have been a throw, and the players' yes or no."""

from fastapi import Depends

from api.http.routes.evidence import evidence_routes
from api.http.routes.shared import TheServices, api_router
from api.service.calls.questions import QuestionList
from api.service.calls.views import CallView
from api.store.records import CallRecord

router = api_router("questions", "/questions")


@router.get("")
def questions(services: TheServices) -> QuestionList:
    """The open ones."""
    return services.questions.all()


@router.post("/{id}/yes")
def say_yes(services: TheServices, id: str) -> CallView:
    """It was a throw: make the call, as it was measured."""
    return services.questions.say_yes(id)


@router.post("/{id}/no", status_code=204)
def say_no(services: TheServices, id: str) -> None:
    services.questions.say_no(id)


def _question(services: TheServices, id: str) -> CallRecord:
    return services.questions.record(id)


evidence_routes(router, Depends(_question))

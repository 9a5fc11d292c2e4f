"""The API and the board as one application."""

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from adapters.ledger import Store
from worker.settings import Settings
from worker.web import api, board, errors
from worker.web.access import ApiTokens
from worker.web.context import Context
from worker.web.counting import Counting
from worker.web.guards import Guards
from worker.web.sessions import Sessions
from worker.web.throttle import Throttle
from worker.web.turns import Turns
from worker.wiring import limits


def create_app(settings: Settings, store: Store) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.context = Context(settings, store, limits(settings))
    app.state.tokens = tokens = ApiTokens(settings.api_tokens)
    app.state.throttle = Throttle()
    app.state.turns = Turns(settings.max_uploads)
    api.install(app)
    board.install(app)
    # These two would get FastAPI's own handlers. All other exceptions reach the guards.
    app.add_exception_handler(HTTPException, errors.respond)
    app.add_exception_handler(RequestValidationError, errors.respond)
    app.add_middleware(Guards, settings.allowed_hosts)
    app.add_middleware(Counting)
    key = tokens.signing_key() if tokens.required else store.sign_ins.cookie_key()
    app.add_middleware(Sessions, key)  # Outermost: error pages use the session.
    return app

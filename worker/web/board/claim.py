"""The claim page."""

from fastapi import APIRouter

router = APIRouter()

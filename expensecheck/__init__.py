"""Checks expense claims against a client's terms: a model reads, code decides."""

from expensecheck._check import check
from expensecheck._client import Client, ServiceError
from policy.errors import ErrorCode, ExpenseCheckError
from policy.results.result import Failure, Finding, LineResult, Result
from policy.results.verdicts import Verdict
from policy.review.status import ClaimStatus, Submission

__all__ = [
    "ClaimStatus",
    "Client",
    "ErrorCode",
    "ExpenseCheckError",
    "Failure",
    "Finding",
    "LineResult",
    "Result",
    "ServiceError",
    "Submission",
    "Verdict",
    "check",
]

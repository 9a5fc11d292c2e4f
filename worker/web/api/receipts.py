"""Uploading a receipt, for claims to name."""

from pydantic import BaseModel, Field

from adapters.receipts.files import ReceiptFile
from policy.claims.details import BY_HASH
from worker.web.access import ApiSubmitter
from worker.web.api.routing import api_router, takes
from worker.web.context import WithContext
from worker.web.turns import ReceiptBody
from worker.wiring import receipt_limits

router = api_router("claims")


class StoredReceipt(BaseModel):
    attachment: str = Field(description="The name to put in a line's `attachments`.")


@router.post("/v1/receipts", openapi_extra=takes(None, "application/octet-stream"))
def upload_receipt(_: ApiSubmitter, body: ReceiptBody, context: WithContext) -> StoredReceipt:
    """Send a PDF or a picture as the body, before the claim that names it."""
    file = ReceiptFile.of(body, receipt_limits(context.settings))
    context.store.receipts.keep(file)
    return StoredReceipt(attachment=f"{BY_HASH}{file.sha256}")

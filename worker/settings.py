"""Settings, from `EXPENSECHECK_` environment variables or a `.env` file."""

from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from policy.errors import UsageError

PREFIX = "EXPENSECHECK_"

# Each needs memory of its own, and more would wait for the one that writes or archives.
_MOST_PROCESSES = 4


class ReaderName(StrEnum):
    COLUMNS = "columns"
    EMBEDDED = "embedded"
    OPENAI = "openai"
    ANTHROPIC = "anthropic"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_file=".env", env_ignore_empty=True, extra="ignore", frozen=True
    )

    redis_url: SecretStr | None = None
    database_url: SecretStr | None = None
    files_url: SecretStr | None = None
    data_dir: Path = Field(default_factory=lambda: user_data_path("expensecheck"))
    inline_terms: bool = True
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    reader: ReaderName = ReaderName.EMBEDDED
    weights: Path | None = None
    encoder: Path | None = None
    cascade: bool = False
    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    max_calls_per_day: int = Field(default=1000, ge=0)
    max_cost_per_day: Decimal | None = Field(default=None, ge=0)

    ecb_rates: Path | None = None
    gsa_rates: Path | None = None
    card_statements: Path | None = None
    rate_tables: Path | None = None

    call_timeout_seconds: float = Field(default=60, gt=0)
    call_attempts: int = Field(default=3, ge=1)
    temperature: float | None = Field(default=None, ge=0)
    reasoning: str | None = None
    token_limit_field: Literal["max_completion_tokens", "max_tokens"] | None = None
    max_output_tokens: int | None = Field(default=None, ge=1)
    schema_mode: Literal["json_schema", "json_object"] = "json_schema"
    price_input: Decimal | None = Field(default=None, ge=0)
    price_cached: Decimal | None = Field(default=None, ge=0)
    price_output: Decimal | None = Field(default=None, ge=0)

    processes: int | None = Field(default=None, ge=1, le=64)
    concurrency: int = Field(default=16, ge=1)
    lease_seconds: float = Field(default=30, ge=1)
    longest_run_seconds: float = Field(default=3600, ge=1)
    shutdown_seconds: float = Field(default=25, ge=0)
    probe_seconds: float = Field(default=5, gt=0)
    retention_days: float = Field(default=90, gt=0)
    hot_hours: float = Field(default=24, ge=0)
    shared_metrics: bool = True
    metrics_host: str = "127.0.0.1"
    metrics_port: int = Field(default=9400, ge=0, le=65_535)

    host: str = "127.0.0.1"
    port: int = Field(default=8400, ge=0, le=65_535)
    web_metrics_port: int = Field(default=9401, ge=0, le=65_535)
    api_tokens: SecretStr | None = None
    allowed_hosts: str = ""
    max_uploads: int = Field(default=2, ge=1)

    max_claim_bytes: int = Field(default=5_000_000, ge=1)
    max_lines: int = Field(default=2000, ge=1)
    max_description_chars: int = Field(default=4000, ge=1)
    max_file_bytes: int = Field(default=200_000_000, ge=1)
    max_rows: int = Field(default=500_000, ge=1)
    max_columns: int = Field(default=1000, ge=1)
    max_workbook_bytes: int = Field(default=100_000_000, ge=1)
    max_receipt_bytes: int = Field(default=10_000_000, ge=1)
    max_receipt_pages: int = Field(default=5, ge=1)
    max_receipt_pixels: int = Field(default=50_000_000, ge=1)
    max_receipt_seconds: float = Field(default=60, gt=0)
    max_document_bytes: int = Field(default=50_000_000, ge=1)
    max_document_pages: int = Field(default=300, ge=1)

    @property
    def is_hosted(self) -> bool:
        return self.reader in (ReaderName.OPENAI, ReaderName.ANTHROPIC)

    @property
    def claims_at_once(self) -> int:
        """Outside the service, threads help only a reader that waits for the network."""
        return self.concurrency if self.is_hosted else 1

    def process_count(self) -> int:
        """For `check` and `up`. A hosted reader waits for the network, and needs only one."""
        if self.processes or self.is_hosted:
            return self.processes or 1
        # It knows of CPU affinity and of a container's quota.
        from joblib import cpu_count  # type: ignore[import-untyped]

        return min(int(cpu_count()), _MOST_PROCESSES)


def load_settings(**options: Any) -> Settings:
    """Read the settings. Command-line options that were given (not None) win."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        faults = (
            f"{PREFIX}{str(each['loc'][0]).upper()}: {each['msg']}" for each in error.errors()
        )
        raise UsageError("; ".join(faults)) from None

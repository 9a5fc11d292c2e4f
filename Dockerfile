FROM python:3.11.13-slim-bookworm AS base

FROM base AS build
RUN python -m venv /opt/uv && /opt/uv/bin/pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/expensecheck UV_COMPILE_BYTECODE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /opt/source

# Dependencies first, so that a change of code does not download them again.
COPY pyproject.toml uv.lock ./
RUN /opt/uv/bin/uv sync --locked --no-dev --extra ocr --no-install-project

COPY README.md LICENSE ./
COPY adapters adapters
COPY evals evals
COPY examples examples
COPY expensecheck expensecheck
COPY monitoring monitoring
COPY policy policy
COPY tasks tasks
COPY worker worker
RUN /opt/uv/bin/uv sync --locked --no-dev --extra ocr --no-editable

FROM base
# A new volume takes its owner from the folder on which it is mounted.
RUN useradd --uid 10001 --create-home expensecheck && install -d -o expensecheck -m 700 /files
COPY --from=build /opt/expensecheck /opt/expensecheck
ENV PATH=/opt/expensecheck/bin:$PATH EXPENSECHECK_METRICS_HOST=0.0.0.0 EXPENSECHECK_METRICS_PORT=9400
# A number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /home/expensecheck
EXPOSE 8400 9400
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['EXPENSECHECK_METRICS_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["expensecheck"]
CMD ["worker"]

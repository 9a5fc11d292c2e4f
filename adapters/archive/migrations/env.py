"""What Alembic runs. The caller has opened the transaction."""

from alembic import context

if hasattr(context, "config"):  # Only while Alembic is running this.
    context.configure(connection=context.config.attributes["connection"])
    context.run_migrations()

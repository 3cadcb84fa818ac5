"""Alembic's entry point. store.schema hands it an open connection."""

from alembic import context

from store.tables import Base

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
    transactional_ddl=True,
    # The full-text index differs between the databases, so it is declared in migrations alone.
    include_name=lambda name, kind, _: (
        not (kind == "table" and str(name).startswith("article_index"))
    ),
)
with context.begin_transaction():
    context.run_migrations()

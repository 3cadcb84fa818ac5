"""What all tables share: their base class and common kinds of column."""

import secrets
from typing import Annotated, Any, ClassVar

from sqlalchemy import Double, ForeignKey, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, mapped_column

from store.database import Now


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {str: Text, float: Double}


def new_public_id() -> str:
    """Return an id that says nothing about its row, and cannot be guessed."""
    return secrets.token_hex(12)


Serial = Annotated[int, mapped_column(primary_key=True)]
PublicId = Annotated[str, mapped_column(primary_key=True, default=new_public_id)]
Created = Annotated[float, mapped_column(default=Now())]
OfDocument = Annotated[str, mapped_column(ForeignKey("documents.id", ondelete="CASCADE"))]
OfUser = Annotated[int, mapped_column(ForeignKey("users.id"))]


def article_column(**options: Any) -> Any:  # noqa: ANN401
    """Return a column that refers to a row of `articles`, and is deleted with that row."""
    return mapped_column(ForeignKey("articles.id", ondelete="CASCADE"), **options)

"""The tables that search needs beside its full-text index."""

from sqlalchemy.orm import Mapped

from store.tables.base import Base, article_column


class StoredAlternatives(Base):
    """The other readings of a row's doubtful words, as JSON: [[word, alternative], ...]."""

    __tablename__ = "alternatives"
    article_id: Mapped[int] = article_column(primary_key=True)
    pairs: Mapped[str]

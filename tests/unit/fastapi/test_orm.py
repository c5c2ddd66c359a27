"""A row's fields reach the agent only through a declared return type."""

from typing import Annotated, Any

import pytest
from fastapi import Depends
from pydantic import BaseModel
from sqlalchemy import StaticPool
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedAsDataclass, mapped_column
from sqlmodel import Field, Session, SQLModel, create_engine


class Base(DeclarativeBase): ...


class Columns:
    id: Mapped[int] = mapped_column(primary_key=True)
    password: Mapped[str]


class PlainRow(Columns, Base):
    __tablename__ = "plain"


class DataclassRow(MappedAsDataclass, Base):
    __tablename__ = "dataclass"
    id: Mapped[int] = mapped_column(primary_key=True)
    password: Mapped[str]


class ModelRow(SQLModel, table=True):
    id: int = Field(primary_key=True)
    password: str


class Public(BaseModel):
    id: int


rows = pytest.mark.parametrize("table", [PlainRow, DataclassRow, ModelRow])


@rows
@pytest.mark.parametrize(
    ("hint", "wrap"),
    [
        (Any, lambda row: row),
        (Any, lambda row: [{"user": row}]),
        (list, lambda row: [row]),
        (dict[str, Any], lambda row: {"user": row}),
    ],
)
def test_a_row_without_a_declared_type_is_an_error(tools, agent, table, hint, wrap):
    @tools.tool
    def get() -> hint:
        return wrap(table(id=1, password="hunter2"))

    text = agent.error("get")
    assert "return type" in text
    assert "hunter2" not in text


@rows
def test_a_row_that_does_not_fit_the_declared_type_is_not_quoted(tools, agent, table):
    @tools.tool
    def get() -> str:
        return table(id=1, password="hunter2")

    assert "hunter2" not in agent.error("get")


@rows
def test_a_row_goes_through_the_declared_type_while_its_session_is_open(tools, agent, table):
    engine = create_engine("sqlite://", poolclass=StaticPool, connect_args={"check_same_thread": False})
    table.metadata.create_all(engine)

    def session():
        with Session(engine) as session:
            yield session

    @tools.tool
    def add(session: Annotated[Session, Depends(session)]) -> list[Public]:
        session.add(row := table(id=1, password="hunter2"))
        session.commit()  # The row's attributes must now be read again.
        return [row]

    assert agent.data("add") == {"result": [{"id": 1}]}
    engine.dispose()

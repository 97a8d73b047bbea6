from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, TypeAlias, final

_Path: TypeAlias = str | PathLike[str]
_Source: TypeAlias = str | bytes | Transcript

__version__: str
EXTENSIONS: tuple[str, ...]
INPUT_FORMATS: tuple[str, ...]
OUTPUT_FORMATS: tuple[str, ...]

@final
class Model:
    """A model made by `train`, loaded from `path`. With no path, it is the built-in English one."""

    def __new__(cls, path: _Path | None = None) -> Model: ...
    @staticmethod
    def from_bytes(content: bytes) -> Model:
        """Reads the content of a model file."""
    @property
    def language(self) -> str:
        """The code of the language that it was trained on."""
    def save(self, path: _Path) -> None:
        """Writes a model file, which the command's `--model` takes too."""

@final
class Settings:
    def __new__(
        cls,
        model: Model,
        clean: bool,
        caution: float | None,
        repunctuate: bool,
        language: str | None,
        terms: str | list[str],
    ) -> Settings: ...

@final
class Transcript:
    def __len__(self) -> int: ...
    def words(self) -> list[tuple[Any, ...]]: ...
    def sentences(self) -> list[tuple[str, float | None, float | None, str | None, list[int]]]: ...
    def format(self, format: str, layout: Mapping[str, object]) -> str: ...

@final
class Stream:
    def __new__(cls, settings: Settings, look_ahead: int | None, silence: float | None) -> Stream: ...
    def push(self, content: bytes) -> list[Transcript]: ...
    def tick(self, now: float) -> list[Transcript]: ...
    def finish(self) -> list[Transcript]: ...
    def provisional(self) -> list[Transcript]: ...

def restore(
    source: _Source,
    format: str | None,
    audio: str | tuple[bytes, int, int] | None,
    speakers: _Path | None,
    settings: Settings,
    threads: int | None,
) -> Transcript: ...
def evaluate(
    references: Sequence[_Source], hypotheses: Sequence[_Source] | None, settings: Settings, threads: int | None
) -> str: ...
def train(transcripts: Sequence[_Source], dev: Sequence[_Source], plan: Mapping[str, object]) -> Model: ...
def format_of(path: _Path) -> str: ...
def to_json(value: object, plain: Callable[[Any], object]) -> bytes: ...
def json_fields(object: bytes, keys: list[str]) -> list[str | None]: ...
def run_command(arguments: list[str]) -> int: ...

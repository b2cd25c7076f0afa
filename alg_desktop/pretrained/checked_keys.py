"""Checking the keys of a model's JSON files.

The checks are pydantic's core schemas, because importing its model classes would slow `heads`.
"""

from typing import Any

from pydantic_core import SchemaValidator, ValidationError
from pydantic_core import core_schema as schema

from alg_desktop.errors import InputError

COUNT = schema.int_schema(ge=1, strict=True)
POSITIVE = schema.float_schema(gt=0, allow_inf_nan=False, strict=True)
FLAG = schema.bool_schema(strict=True)


def optional(kind: schema.CoreSchema, default: Any) -> schema.CoreSchema:
    """A key that may be left out. Where the default is None, it may also be null."""
    return schema.with_default_schema(
        schema.nullable_schema(kind) if default is None else kind, default=default
    )


def one_of(*values: Any) -> schema.CoreSchema:
    return schema.literal_schema(list(values))


def checked(
    data: dict[str, Any],
    file: str = "config.json",
    /,
    **kinds: schema.CoreSchema | tuple[str, schema.CoreSchema],
) -> dict[str, Any]:
    """These keys of the file, with their defaults filled in. name=(key, kind) renames a key."""
    fields = {}
    for name, wanted in kinds.items():
        key, kind = wanted if isinstance(wanted, tuple) else (name, wanted)
        fields[name] = schema.typed_dict_field(kind, validation_alias=key)
    validator = SchemaValidator(schema.typed_dict_schema(fields))
    try:
        values: dict[str, Any] = validator.validate_python(data)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "missing":
            raise InputError(f"{file} has no {fault['loc'][0]}.") from None
        needed = fault["msg"].removeprefix("Input ")
        raise InputError(
            f"{file} gives {fault['loc'][0]} as {fault['input']!r:.60}. "
            f"For the app to run this model, it {needed}."
        ) from None
    return values

"""The base class of everything that is stored in a file."""

import msgspec


class FileRecord(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Immutable. Reading one refuses unknown keys, and writing one leaves the defaults out."""

"""The base class of everything that is stored in a file."""

import msgspec


class FileRecord(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """An immutable record in a file. Decoding refuses unknown keys, and encoding omits defaults."""

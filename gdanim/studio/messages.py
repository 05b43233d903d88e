"""What a worker sends to the page: a JSON header, and perhaps a picture."""

import json
import struct
from typing import Any

Message = dict[str, Any]
LENGTH = struct.Struct(">I")


def packed(header: Message, picture: bytes = b"") -> bytes:
    text = json.dumps(header, allow_nan=False).encode()
    return LENGTH.pack(len(text)) + text + picture


def header_of(message: bytes) -> Message:
    (length,) = LENGTH.unpack_from(message)
    return json.loads(message[LENGTH.size : LENGTH.size + length])

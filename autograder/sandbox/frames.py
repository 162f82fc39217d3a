"""Messages on the socket between the judge and the process that runs a student's code."""

import socket
import struct

MAGIC = b"\xa7rec"
HEADER = struct.Struct("<4sII")
# For all the frames on one channel together, beyond what right answers take.
MOST_BYTES = 64 * 2**20


def send(channel: socket.socket, number: int, payload: bytes) -> None:
    channel.sendall(HEADER.pack(MAGIC, number, len(payload)) + payload)


class Reader:
    def __init__(self, channel: socket.socket, expected_bytes: int = 0) -> None:
        self._channel, self._buffer = channel, bytearray()
        self._bytes_left = MOST_BYTES + expected_bytes

    def take(self, number: int) -> bytes | None:
        """Frame `number`, if all of it has come. Raises ValueError if something else has."""
        if not MAGIC.startswith(self._buffer[: len(MAGIC)]):
            raise ValueError("not a frame")
        if len(self._buffer) < HEADER.size:
            return None
        _, found, size = HEADER.unpack_from(self._buffer)
        if found != number or size > self._bytes_left:
            raise ValueError("frame out of turn or too large")
        if len(self._buffer) < HEADER.size + size:
            return None
        payload = bytes(self._buffer[HEADER.size : HEADER.size + size])
        del self._buffer[: HEADER.size + size]
        self._bytes_left -= size
        return payload

    def receive(self) -> None:
        """Wait for more bytes. Raises EOFError, or the socket's TimeoutError."""
        try:
            data = self._channel.recv(2**16)
        except ConnectionError:
            data = b""
        if not data:
            raise EOFError
        self._buffer += data

    def wait_for(self, number: int) -> bytes:
        while (payload := self.take(number)) is None:
            self.receive()
        return payload

"""File names as text that is safe to show and to compare."""

import re
import unicodedata

# Control characters, lone surrogates, line separators and marks that reverse the text after them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")
_ACCENT_IN_A_WORD = re.compile("[A-Za-z][\x80-\u036f]|[\x80-\u036f][A-Za-z]")
_HANGUL_AND_ASCII = re.compile("[\x00-\x7f가-힣]*")
_LONGEST_ID_BYTES = 200
_MOST_WORDS = 10


def printable(text: str) -> str:
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("\ufffd", text))


def decode_name(raw: bytes) -> str:
    """One part of a path that states no encoding: UTF-8, or CP949 from Korean Windows."""
    western = raw.decode("utf-8", "replace")
    if raw.isascii():
        return western
    korean = raw.decode("cp949", "replace")
    if "\ufffd" in western:
        return raw.decode("cp437") if "\ufffd" in korean else korean
    # Some bytes are valid in both: CP949's 홍 is UTF-8's ȫ, and UTF-8's José is CP949's Jos챕.
    is_korean = (
        max(western) < "\u0250"
        and not _ACCENT_IN_A_WORD.search(western)
        and _HANGUL_AND_ASCII.fullmatch(korean)
    )
    return korean if is_korean else western


def student_id(text: str) -> str:
    """`text` as an id, which also names the student's folder of results."""
    text = re.sub(r"[/\\]", "_", printable(text))
    text = text.encode()[:_LONGEST_ID_BYTES].decode(errors="ignore").strip()
    return text if text.strip(".") else f"_{text}"


def name_keys(name: str) -> set[str]:
    """Ways to run a name together, so that "Quill, Mara", "Mara Quill" and "quillmara" meet."""
    words = re.findall(r"[^\W\d_]+", printable(name).casefold())[:_MOST_WORDS]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def listed(items: list[str], most: int = 5) -> str:
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more

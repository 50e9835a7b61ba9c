"""Fills fuzz/corpus/ from tests/samples/, in the form that each target takes."""

import base64
import re
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def put(target: str, name: str, content: bytes) -> None:
    folder = HERE / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(content)


for path in sorted(HERE.parent.glob("tests/samples/**/*.*")):
    content, kind = path.read_bytes(), path.suffix[1:]
    if kind in ("json", "onnx", "npz"):
        put(kind, path.name, content)
    if kind == "safetensors":
        put(kind, path.name, content[8 : 8 + int.from_bytes(content[:8], "little")])
    if kind == "npz":
        archive = zipfile.ZipFile(path)
        arrays = [archive.read(name) for name in archive.namelist()]
        put("npy", path.name, b"".join(arrays))
        for index, array in enumerate(arrays):
            if b"'|O'" in array:
                put("pickle", f"{path.name}-{index}", array.split(b"\n", 1)[1])
    if kind == "txt":
        for index, link in enumerate(re.finditer(rb"v1\.([\w-]+)\.\w+", content)):
            put("link", f"{path.name}-{index}", link[0])
            put("link", f"{path.name}-{index}-fields", base64.urlsafe_b64decode(link[1] + b"=="))

put("rows", "table", b'Cars\n;"mass (t)";year;label\n0;1,5;1999;old\n1;(0,25);#N/A;new # odd\n')
put("rows", "lists", b"[[1.5, -2e3],\r\n (1 2), ]\n,,\n")

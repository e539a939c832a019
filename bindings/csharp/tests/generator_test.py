"""The generator must refuse, by name, whatever it cannot bind safely."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CALL = "ELV_API ElvStatus elv_try(ElvContext* context, {});"
REFUSALS = {
    CALL.format("long number"): "elv_try's `number`: `long` is no number of a fixed width",
    CALL.format("ElvTile tile"): "elv_try's `tile`: runtimes disagree on how to pass a struct by value",
    CALL.format("ELV_ARRAY(n) const float* values, size_t count"): "ELV_ARRAY names `n`, which is no parameter",
    CALL.format("const ElvTile* tiles, size_t count"): "elv_try's `count`: no ELV_ARRAY names it",
    CALL.format("ELV_ARRAY(count) ELV_KEPT const float* values, size_t count"): "pinned only during the call",
    CALL.format("ELV_ONE_OF(ELV_COLOUR) int32_t colour"): "the constants of no enum begin with ELV_COLOUR",
    CALL.format("ElvTerrain* out, uint32_t size"): "takes no handle that could own that",
    "typedef struct ElvCat ElvCat;" + CALL.format("ElvCat** out"): "there is no elv_cat_destroy",
    "ELV_API const ElvTile* elv_try(void);": "a pointer that is returned needs ELV_ARRAY",
    "typedef struct ElvCat { uint32_t lives : 4; } ElvCat;": "ElvCat: a struct may hold only whole, named fields",
    "typedef struct ElvCat { ElvGrid fur; } ElvCat;": "ElvCat's `fur`: its comment must name the type of its values",
    "union ElvCat { float f; };": "cannot bind the RecordDecl ElvCat",
    "#define ELV_TWICE(x) (2 * (x))": "C# has no macros",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        headers = Path(folder, "elevation/c")
        headers.mkdir(parents=True)
        shutil.copy(ROOT / "src/c_api/include/elevation/c/basics.h", headers)
        (headers.parent / "elevation.h").write_text("#include <elevation/c/cats.h>\n")
        for declaration, expected in REFUSALS.items():
            (headers / "cats.h").write_text(f"#include <elevation/c/basics.h>\n\n{declaration}\n")
            command = [sys.executable, "-B", f"{ROOT}/bindings/csharp/generator", f"{folder}/out", "--include", folder]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            if run.returncode == 0 or expected not in run.stderr or Path(folder, "out").exists():
                sys.exit(f"{declaration}\nshould fail with: {expected}\nand printed: {run.stderr}")


if __name__ == "__main__":
    main()

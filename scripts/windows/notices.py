#!/usr/bin/env python3
"""Prints the licence notices of everything that is linked into the Windows exe."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

COMMON = Path("/usr/share/common-licenses")
MINGW = Path("/usr/share/doc/mingw-w64-common/copyright")
NOTICE_NAMES = ("licen", "copying", "copyright", "notice", "unlicense")

PREFACE = """\
Skitter is under the MIT licence. The exe also holds the libraries listed below, Rust's standard
library (MIT OR Apache-2.0, by the Rust Project Developers), the MinGW-w64 runtime, and GCC's
runtime library (GPL-3.0 with the GCC Runtime Library Exception).

It is linked statically with bwapi_wrapper, which is made from BWAPI's headers. Both, and BWAPI.dll
if it is here, are under the GNU LGPL, version 3 or later. skitter-source.zip, which belongs with
this archive, has the source of Skitter and of bwapi_wrapper, and docs/ladder.md in it says how to
build the exe with a changed copy. BWAPI's source is at https://github.com/bwapi/bwapi.
"""


def cargo(*args):
    return subprocess.check_output(["cargo", *args, "--locked"], encoding="utf-8")


def linked_packages(target, options):
    tree = cargo("tree", "--target", target, "-e", "normal,no-proc-macro", "--prefix", "none", *options)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))
    return [p for p in metadata["packages"] if (p["name"], "v" + p["version"]) in linked]


def folder_of(package):
    return Path(package["manifest_path"]).parent


def licence_files(package):
    if package["source"] is None:
        return [Path("LICENSE")]
    files = [
        path
        for path in sorted(folder_of(package).iterdir())
        if path.is_file() and path.name.lower().startswith(NOTICE_NAMES)
    ]
    licence = package["license"] or ""
    if "LGPL-3" in licence:
        return files + [COMMON / "LGPL-3", COMMON / "GPL-3"]
    if not files and "Apache-2.0" in licence:
        return [COMMON / "Apache-2.0"]
    return files or sys.exit(f"error: {package['name']} ({licence}) comes with no licence text")


def notices(packages):
    lines = [PREFACE]
    holders = {MINGW.read_text("utf-8"): ["the MinGW-w64 runtime"]}
    for package in packages:
        authors = ", ".join(author.split(" <")[0] for author in package["authors"])
        credit = f", by {authors}" if authors else ""
        lines.append(f"  {package['name']} {package['version']} ({package['license']}){credit}")
        for path in licence_files(package):
            holders.setdefault(path.read_text("utf-8"), []).append(package["name"])
    for text, names in sorted(holders.items(), key=lambda item: "skitter" not in item[1]):
        lines += ["", "=" * 79, "For " + ", ".join(names), "=" * 79, "", text]
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target")
    parser.add_argument("--folder-of", metavar="CRATE", help="print where its source is instead")
    args, cargo_options = parser.parse_known_args()
    packages = linked_packages(args.target, cargo_options)
    if args.folder_of:
        print(next(folder_of(p) for p in packages if p["name"] == args.folder_of))
    else:
        sys.stdout.reconfigure(encoding="utf-8", newline="\r\n")
        print(notices(packages))


if __name__ == "__main__":
    main()

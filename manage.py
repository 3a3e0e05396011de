#!/usr/bin/env python3
"""Runs Roundkeeper from a checkout, in a .venv that it sets up by itself. Start with: python3 manage.py serve"""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
WINDOWS = os.name == "nt"
PYTHON = VENV / "Scripts" / "python.exe" if WINDOWS else VENV / "bin" / "python"


def make_venv() -> None:
    if PYTHON.exists() and (VENV / "made.stamp").exists():
        return
    print("First run: making a private Python environment in .venv ...", flush=True)
    made = subprocess.run([sys.executable, "-m", "venv", "--clear", str(VENV)], capture_output=True, text=True)
    output = (made.stdout + made.stderr).strip()
    if made.returncode and "ensurepip" in output:
        sys.exit(
            "This Python cannot make environments, because its ensurepip part is missing.\n"
            "On Debian or Ubuntu, run: sudo apt install python3-venv"
        )
    if made.returncode:
        sys.exit("Could not make the folder " + str(VENV) + ":\n" + output)
    (VENV / "made.stamp").touch()


def install(extra: str) -> None:
    """Install the app's dependencies, and those of one extra, unless they were installed from these very files."""
    constraints = ROOT / "constraints.txt"
    wanted = hashlib.sha256(constraints.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamps = [VENV / (group + ".stamp") for group in ("app", extra) if group]
    if all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    packages = project["dependencies"] + project["optional-dependencies"].get(extra, [])
    print("Installing what Roundkeeper needs. This takes the internet, once ...", flush=True)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--retries", "2"]
    result = subprocess.run([*pip, "-c", str(constraints), *packages], capture_output=True, text=True, errors="replace")
    if result.returncode:
        last_lines = "\n".join(result.stderr.strip().splitlines()[-3:])
        sys.exit(
            "Could not install Roundkeeper's libraries. Check the internet connection and run this again.\n"
            "pip said:\n" + last_lines
        )
    for stamp in stamps:
        stamp.write_text(wanted)


def main() -> None:
    if sys.version_info < (3, 11):
        sys.exit("Roundkeeper needs Python 3.11 or newer, and this is " + sys.version.split()[0] + ". See python.org.")
    in_venv = Path(sys.prefix).resolve() == VENV.resolve()
    if not in_venv:
        make_venv()
    if sys.argv[1:2] in (["test"], ["bench"], ["screenshots"]):
        install("test")
    install("postgres" if os.environ.get("DATABASE_URL") or os.environ.get("ROUNDKEEPER_TEST_DATABASE_URL") else "")
    if in_venv:
        from tracker.cli import main as run_command

        return run_command()

    command = [str(PYTHON), "-X", "utf8", str(ROOT / "manage.py"), *sys.argv[1:]]
    if not WINDOWS:
        # Become the server, so that signals reach it.
        os.execv(command[0], command)
    child = subprocess.Popen(command)
    while True:
        try:
            sys.exit(child.wait())
        except KeyboardInterrupt:
            # The console sent Ctrl-C to the child too. Wait for it to finish stopping.
            continue


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Stopped before it had finished.")

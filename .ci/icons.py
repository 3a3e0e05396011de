"""Makes the icon sprite again, from an unpacked lucide-static package: icons.py FOLDER [NAME to add | -NAME to drop]…"""

import re
import sys
from pathlib import Path

SPRITE = Path(__file__).resolve().parents[1] / "static/vendor/lucide/icons.svg"

package, *changes = sys.argv[1:]
names = set(re.findall(r'id="([\w-]+)"', SPRITE.read_text())) | {name for name in changes if name[0] != "-"}
symbols = []
for name in sorted(names - {name[1:] for name in changes if name[0] == "-"}):
    drawing = Path(package, "icons", f"{name}.svg").read_text().partition("<svg")[2].partition(">")[2]
    shapes = re.sub(r"\s*\n\s*| (?=/>)|</svg>", "", drawing)
    symbols.append(f'<symbol id="{name}" viewBox="0 0 24 24">{shapes}</symbol>\n')
SPRITE.write_text(f'<svg xmlns="http://www.w3.org/2000/svg">\n{"".join(symbols)}</svg>\n')

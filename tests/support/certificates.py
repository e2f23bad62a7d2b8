"""Makes certificates with the commands that docs/security.md gives."""

import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Certificate:
    cert: Path
    key: Path

    @staticmethod
    def make(stem: Path, *options: str | Path) -> "Certificate":
        """With no options, an authority."""
        made = Certificate(stem.with_suffix(".pem"), stem.with_suffix(".key"))
        command = ["openssl", "req", "-x509", "-noenc"]
        command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
        files = ["-subj", f"/CN={stem.name}", "-keyout", str(made.key), "-out", str(made.cert)]
        subprocess.run([*command, *files, *options], check=True, capture_output=True)
        return made

    def sign(self, name: str, alternative_names: str) -> "Certificate":
        return Certificate.make(
            self.cert.with_name(name),
            *("-CA", self.cert, "-CAkey", self.key),
            *("-addext", "basicConstraints=CA:FALSE"),
            *("-addext", f"subjectAltName={alternative_names}"),
        )

    def flags(self, prefix: str = "--") -> list[str | Path]:
        return [f"{prefix}cert", self.cert, f"{prefix}key", self.key]

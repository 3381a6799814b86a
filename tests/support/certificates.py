import subprocess

from tests.support.programs import program


def self_signed(folder):
    """Writes certificate.pem and key.pem for localhost, and gives their paths."""
    request = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    files = ["-keyout", "key.pem", "-out", "certificate.pem"]
    subprocess.run(
        [program("openssl"), *request, *names, *files], cwd=folder, check=True, capture_output=True
    )
    return str(folder / "certificate.pem"), str(folder / "key.pem")

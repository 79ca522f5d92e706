"""The server's own certificate, because browsers give a page the camera only over HTTPS."""

import ipaddress
import ssl
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from api.store.store import Store

FILE_NAME = "https.pem"
LIFE = timedelta(days=800)  # iOS refuses one of over 825
SLACK = timedelta(days=2)  # for a phone whose clock is out, and so that it does not end in mid-game


def certificate_file(store: Store, addresses: Iterable[str], now: datetime | None = None) -> Path:
    """With its key. It is kept while it serves, since each new one brings the browser's warning back."""
    path, now = store.folder / FILE_NAME, now or datetime.now(UTC)
    wanted = {
        x509.DNSName("localhost"),
        *(x509.IPAddress(ipaddress.ip_address(each)) for each in ("127.0.0.1", *addresses)),
    }
    named = _still_good_for(path, now)
    if not wanted <= named:
        store.scratch.write(path, _self_signed(wanted | named, now))
    return path


def _still_good_for(path: Path, now: datetime) -> set[x509.GeneralName]:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, password="")
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return set()
    in_date = certificate.not_valid_before_utc <= now < certificate.not_valid_after_utc - SLACK
    return set(names) if in_date else set()


def _self_signed(names: Iterable[x509.GeneralName], now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Table Referee")])
    certificate = (
        x509.CertificateBuilder(
            subject, subject, key.public_key(), x509.random_serial_number(), now - SLACK, now + LIFE
        )
        .add_extension(x509.SubjectAlternativeName(sorted(names, key=repr)), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + private

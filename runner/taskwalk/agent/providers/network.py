"""Makes an SDK's HTTP client, with the proxy and the certificates that the system names."""

import ipaddress
from collections.abc import Callable
from typing import TypeVar
from urllib.parse import urlsplit

from taskwalk.agent.providers import Endpoint
from taskwalk.errors import StepError

T = TypeVar("T")


def http_client(kind: Callable[..., T], endpoint: Endpoint) -> T:
    """`kind` is the SDK's `DefaultHttpxClient`."""
    try:
        # A company's proxy can't reach a model on this machine, and is not to see its screens.
        return kind(trust_env=not _is_this_machine(urlsplit(endpoint.address).hostname or ""))
    except ImportError:
        fix = "A SOCKS proxy is set, which needs one more package. Run: pip install socksio"
    except OSError:
        fix = "Check that SSL_CERT_FILE and SSL_CERT_DIR name certificates."
    except Exception:  # Its text may quote the proxy's password.
        fix = "Check that HTTPS_PROXY, HTTP_PROXY and ALL_PROXY are such as http://HOST:PORT."
    raise StepError(f"No connection can be made for {endpoint}. {fix}")


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

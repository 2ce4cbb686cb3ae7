"""A real nginx on loopback that adds TLS, with the `location` block that docs/lane.md shows."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from support.lane import until

_SETTINGS = """daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path temp;
    proxy_temp_path temp;
    fastcgi_temp_path temp;
    uwsgi_temp_path temp;
    scgi_temp_path temp;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate {folder}/certificate.pem;
        ssl_certificate_key {folder}/key.pem;
        location {path} {{ proxy_pass http://{upstream}; }}
    }}
}}
"""
_CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1"
    " -keyout key.pem -out certificate.pem"
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def tls_proxy(folder, port, upstream_url):
    """Gives the path of its access log."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if nginx is None:
        pytest.fail("these tests need nginx", pytrace=False)
    folder.mkdir()
    subprocess.run(_CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    upstream, settings = urlsplit(upstream_url), folder / "nginx.conf"
    settings.write_text(_SETTINGS.format(port=port, folder=folder, path=upstream.path, upstream=upstream.netloc))
    with subprocess.Popen([nginx, "-p", folder, "-e", "stderr", "-c", settings]) as process:
        try:
            until(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
            assert process.poll() is None, "nginx did not start"
            yield folder / "access.log"
        finally:
            process.terminate()

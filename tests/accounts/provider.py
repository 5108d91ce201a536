"""An OpenID Connect provider on loopback, which signs in whoever `claims` describes."""

import base64
import hashlib
import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT, SECRET = "knowzones", "only-for-tests"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.published_key = self.key = RSAKey.generate_key(2048, {"kid": "1"})
        self.claims = {"sub": "1", "email": "ada@example.edu", "name": "Ada"}

    def authorize(self, url):
        """Where the browser is sent back to."""
        self.asked = dict(parse_qsl(urlsplit(url).query))
        return (
            f"{self.asked['redirect_uri']}?{urlencode({'code': 'c', 'state': self.asked['state']})}"
        )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        if self.path.startswith("/authorize"):
            self.reply({}, 302, Location=self.server.authorize(self.path))
        elif self.path == "/keys":
            self.reply({"keys": [self.server.published_key.as_dict(private=False)]})
        else:
            ends = {"authorization_endpoint": "/authorize", "token_endpoint": "/token"}
            ends |= {"issuer": "", "jwks_uri": "/keys"}
            self.reply({name: url + path for name, path in ends.items()})

    def do_POST(self):
        server, now = self.server, int(time.time())
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        assert proof.decode().rstrip("=") == server.asked["code_challenge"]
        assert base64.b64decode(self.headers["Authorization"][6:]).decode() == f"{CLIENT}:{SECRET}"
        claims = {"iss": server.url, "aud": CLIENT, "iat": now, "exp": now + 60}
        claims |= {"nonce": server.asked["nonce"]} | server.claims
        signed = jwt.encode({"alg": "RS256", "kid": "1"}, claims, server.key)
        self.reply({"access_token": "a", "token_type": "Bearer", "id_token": signed})

    def reply(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

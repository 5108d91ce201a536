"""Ways in beyond a plain password: throttling, resets and OpenID Connect."""

import threading

import pytest
from joserfc.jwk import RSAKey
from playwright.sync_api import expect

from knowzones.apps.courses.api import Role, User, invite
from tests.accounts.provider import CLIENT, SECRET, Provider


@pytest.fixture
def provider(settings, db):
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, args=[0.01]).start()
        settings.IDENTITY_PROVIDER = {
            "issuer": provider.url,
            "client_id": CLIENT,
            "client_secret": SECRET,
            "name": "Example University",
        }
        yield provider
        provider.shutdown()


@pytest.fixture
def token(course, instructor):
    return invite(course, Role.GRADER, by=instructor).split("/")[2]


def through(provider, client, **form):
    return client.get(provider.authorize(client.post("/sign-in/oidc/", form).context["url"]))


def test_only_the_invited_get_in_and_they_can_come_back(provider, client, token):
    assert "need an invitation" in through(provider, client).text
    through(provider, client, invitation=token)
    assert User.objects.get(name="Ada").memberships.get().role == Role.GRADER
    client.logout()
    assert through(provider, client, next="/account/").url == "/account/"
    assert through(provider, client, next="//other.example.edu/").url == "/"
    assert client.get("/account/").status_code == 200
    provider.claims = {"sub": "2", "email": "bo@example.edu"}
    assert through(provider, client, invitation=token).status_code == 403


@pytest.mark.parametrize("verified", [True, False])
def test_an_email_opens_no_account_until_its_owner_connects(
    provider, client, client_of, instructor, token, verified
):
    provider.claims |= {"email": instructor.email, "email_verified": verified}
    assert "sign in with its password" in through(provider, client, invitation=token).text
    assert client.get("/account/").status_code == 302
    through(provider, client_of(instructor), connect="")
    through(provider, client)
    assert instructor.email in client.get("/account/").text


@pytest.mark.parametrize(
    "fault",
    [{"iss": "https://other.example.edu"}, {"aud": "other"}, {"nonce": "x"}, {"exp": 1}, {}],
)
def test_a_faulty_token_is_refused(provider, client, token, fault):
    provider.claims |= fault
    if not fault:
        provider.key = RSAKey.generate_key(2048)
    assert "did not work. Try again" in through(provider, client, invitation=token).text
    assert client.get("/sign-in/oidc/callback/?code=c&state=x").status_code == 403
    assert User.objects.count() == 1


@pytest.mark.browser
def test_the_security_policy_lets_a_browser_through(chromium, live_server, provider, token):
    with chromium.new_context() as browser:
        page = browser.new_page()
        page.goto(f"{live_server.url}/join/{token}/")
        page.get_by_role("button", name="Continue with Example University").click()
        expect(page.get_by_text("Your courses").first).to_be_visible()
    assert User.objects.filter(name="Ada").exists()

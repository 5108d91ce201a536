import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from knowzones.apps.rest.api import Token


def status_with(secret):
    return Client().get("/api/v1/me/", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_shown_once_stored_hashed_and_revoked(client_of, instructor, outsider):
    client = client_of(instructor)
    page = client.post("/account/tokens/", {"name": "Nightly", "days": ""})
    secret = re.search(r"kz_[\w-]+", page.text)[0]
    assert secret not in client.get("/account/tokens/").text + str(Token.objects.values().get())
    assert Token.objects.get().last_used_at is None
    assert status_with(secret) == 200
    token = Token.objects.get()
    assert token.last_used_at
    assert client_of(outsider).post(f"/account/tokens/{token.pk}/revoke/").status_code == 404
    client.post(f"/account/tokens/{token.pk}/revoke/")
    assert status_with(secret) == 401


def test_it_ends_with_its_time_or_its_account(teacher, instructor):
    Token.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert status_with(teacher.token) == 401
    Token.objects.update(expires_at=timezone.now() + timedelta(days=1))
    assert status_with(teacher.token) == 200
    instructor.is_active = False
    instructor.save()
    assert status_with(teacher.token) == 401


@pytest.mark.browser
def test_a_new_token_works_in_the_reference(page_of, instructor):
    page = page_of(instructor)
    page.goto("/account/tokens/")
    page.get_by_label("What is it for?").fill("Trying it")
    page.get_by_role("button", name="Create token").click()
    secret = page.get_by_label("Your token").input_value()
    page.get_by_role("link", name="API reference").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".auth-container input").fill(secret)
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".btn-done").click()
    page.get_by_text("Whose token this is").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(instructor.email)

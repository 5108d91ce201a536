from django.urls import path, re_path

from . import views

app_name = "rest"
urlpatterns = [
    path("account/tokens/", views.tokens, name="tokens"),
    path("account/tokens/<id:token_id>/revoke/", views.revoke, name="revoke"),
    path("api/v1/", views.reference, name="reference"),
    path("api/v1/schema/", views.schema, name="schema"),
    *views.ENDPOINTS,
    re_path("^api/", views.unknown, name="unknown"),
]

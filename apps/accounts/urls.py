from django.urls import path

from . import views

app_name = "accounts"
urlpatterns = [
    path("reset/", views.forgotten, name="forgotten"),
    path("reset/<str:uidb64>/<str:token>/", views.Reset.as_view(), name="reset"),
    path("sign-in/oidc/", views.leave, name="leave"),
    path("sign-in/oidc/callback/", views.returned, name="returned"),
]

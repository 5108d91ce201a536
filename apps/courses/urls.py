from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from .views import courses

app_name = "courses"
urlpatterns = [
    path("", courses.home, name="home"),
    path("sign-in/", LoginView.as_view(template_name="courses/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(next_page="courses:sign-in"), name="sign-out"),
    path("courses/<int:course_id>/", courses.first_page, name="course"),
]

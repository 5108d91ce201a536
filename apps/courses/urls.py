from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from .views import accounts, courses, members, students

_of_one_course = [
    path("", courses.first_page, name="course"),
    path("settings/", courses.settings, name="settings"),
    path("students/", students.roster, name="students"),
    path("members/", members.members, name="members"),
    path("members/<int:member_id>/role/", members.change_role, name="change-role"),
    path("members/<int:member_id>/remove/", members.remove, name="remove-member"),
    path("invitations/", members.invite, name="invite"),
    path("invitations/<int:invitation_id>/revoke/", members.revoke, name="revoke"),
]
_sign_out = login_not_required(LogoutView.as_view(next_page="courses:sign-in"))

app_name = "courses"
urlpatterns = [
    path("", courses.home, name="home"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", _sign_out, name="sign-out"),
    path("account/", accounts.account, name="account"),
    path("join/<str:token>/", accounts.join, name="join"),
    path("courses/new/", courses.create, name="create"),
    path("courses/<int:course_id>/", include(_of_one_course)),
]

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from knowzones.errors import InputError

from .. import api
from ..forms import InvitationForm, RoleForm


@api.course_view()
def members(request: api.Request, course: api.Course) -> HttpResponse:
    context = {
        "course": course,
        "members": api.members_of(course),
        "roles": api.Role.choices,
        "manages": request.membership.role == api.Role.INSTRUCTOR,
        "form": InvitationForm(),
        "invitations": api.pending_invitations(course),
    }
    return render(request, "courses/members.html", context)


@require_POST
@api.course_view(api.Role.INSTRUCTOR)
def change_role(request: api.Request, course: api.Course, member_id: int) -> HttpResponse:
    member = get_object_or_404(course.memberships, pk=member_id)
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise BadRequest("unknown role")
    role = form.cleaned_data["role"]
    try:
        api.change_role(member, role)
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{member.user.name} now has the role {role}.")
    return redirect("courses:members", course.pk)


@require_POST
@api.course_view()
def remove(request: api.Request, course: api.Course, member_id: int) -> HttpResponse:
    member = get_object_or_404(course.memberships, pk=member_id)
    leaving = member == request.membership
    api.check_may_remove(request.membership, member)
    try:
        api.remove_member(member)
    except InputError as error:
        messages.error(request, str(error))
    else:
        if leaving:
            messages.success(request, f"You have left {course.name}.")
            return redirect("courses:home")
        messages.success(request, f"{member.user.name} is no longer a member.")
    return redirect("courses:members", course.pk)


@require_POST
@api.course_view(api.Role.INSTRUCTOR)
def invite(request: api.Request, course: api.Course) -> HttpResponse:
    """Answer with the link itself: a redirect would have to store it on the way."""
    form, link = InvitationForm(request.POST), ""
    if form.is_valid():
        link = request.build_absolute_uri(api.invite(course, by=request.user, **form.cleaned_data))
        form = InvitationForm(initial={"role": form.cleaned_data["role"]})
    invitations = api.pending_invitations(course)
    context = {"course": course, "form": form, "link": link, "invitations": invitations}
    return render(request, "courses/invitations.html", context)


@require_POST
@api.course_view(api.Role.INSTRUCTOR)
def revoke(request: api.Request, course: api.Course, invitation_id: int) -> HttpResponse:
    api.revoke_invitation(course, invitation_id)
    messages.success(request, "The link no longer works.")
    return redirect("courses:members", course.pk)

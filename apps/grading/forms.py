import json
import uuid
from collections.abc import Iterable
from typing import Any

from django import forms

from ..courses.api import Course, Membership, Role
from . import api
from .payloads import skill_key


class DealForm(forms.Form):
    sitting = forms.UUIDField()
    pile = forms.TypedChoiceField(choices=[(p.value, p.value) for p in api.Pile], coerce=api.Pile)
    count = forms.IntegerField(min_value=0, max_value=api.MOST_CARDS)
    holding = forms.RegexField(r"^\d{1,18}(,\d{1,18})*$", required=False)
    find = forms.CharField(required=False)

    def clean_holding(self) -> list[int]:
        return [int(pk) for pk in self.cleaned_data["holding"].split(",") if pk]


def read_save(question: int, text: str) -> api.Save:
    """The save that the workspace's script sent. It raises `ValueError` on anything else."""
    try:
        sent = json.loads(text)
        tags = {}
        for key, (shown, comment) in sent["tags"].items():
            concept, level = map(int, key.split(":"))
            tags[concept, level] = api.Verdict(bool(shown), str(comment).strip())
        return api.Save(
            question=question,
            question_revision=int(sent["questionRevision"]),
            revisions={int(pk): _revision(seen) for pk, seen in sent["revisions"].items()},
            tags=tags,
            blank=bool(sent.get("blank")),
            points=None if sent.get("points") is None else float(sent["points"]),
            by_share=bool(sent.get("byShare")),
            comment=str(sent.get("comment", "")).strip(),
            kind=api.Grade.Kind(sent.get("kind", api.Grade.Kind.FIRST)),
            token=uuid.UUID(sent["token"]),
            follows=uuid.UUID(sent["follows"]) if sent.get("follows") else None,
        )
    except (AttributeError, KeyError, OverflowError, TypeError) as error:
        raise ValueError("This is not a save.") from error


def _revision(sent: Any) -> int:
    if not 0 <= int(sent) < 2**31:
        raise ValueError("This is not a revision.")
    return int(sent)


class GradersField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, member: Any) -> str:
        return str(member.user.name)


class PlanForm(forms.Form):
    graders = GradersField(
        Membership.objects.none(),
        label="Assigned to",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With nobody ticked, every grader can grade it. Instructors always can.",
    )
    sample_percent = forms.IntegerField(
        label="Grade a sample twice (%)",
        min_value=0,
        max_value=100,
        help_text="Someone else grades these again, without seeing the first tags or the mark.",
    )
    show_names = forms.BooleanField(label="Show students’ names to graders", required=False)
    points_by_hand = forms.BooleanField(
        label="Points are typed, not taken from the share of skills shown", required=False
    )
    tag_every_mark = forms.BooleanField(label="Tag full and zero marks too", required=False)
    whole_exam = forms.BooleanField(label="Apply to every question of this exam", required=False)

    def __init__(self, course: Course, plan: api.Plan, data: Any) -> None:
        super().__init__(data, initial=forms.model_to_dict(plan))
        graders = course.memberships.filter(role=Role.GRADER).select_related("user")
        self.fields["graders"].queryset = graders.order_by("user__name")  # type: ignore[attr-defined]
        if not graders:
            self.fields[
                "graders"
            ].help_text = "The course has no graders yet: invite them under Members."


class SettleForm(forms.Form):
    token = forms.UUIDField()
    question_revision = forms.IntegerField()
    revisions = forms.RegexField(r"^\d{1,18}:\d{1,9}(,\d{1,18}:\d{1,9})*$")
    points = forms.FloatField(required=False)
    by_share = forms.BooleanField(required=False)
    comment = forms.CharField(required=False)

    def as_save(self, question: int, skills: Iterable[api.SkillId]) -> api.Save:
        given = dict(self.cleaned_data)
        pairs = (pair.split(":") for pair in given.pop("revisions").split(","))
        tags = {
            skill: api.Verdict(self.data[key] == "shown")
            for skill in skills
            if (key := skill_key(skill)) in self.data
        }
        revisions = {int(pk): int(revision) for pk, revision in pairs}
        return api.Save(
            question, revisions=revisions, tags=tags, kind=api.Grade.Kind.SETTLED, **given
        )

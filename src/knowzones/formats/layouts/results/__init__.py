"""What learning platforms and grading tools export, each as a preset on the table reader."""

from knowzones.formats.layouts.results import (
    blackboard,
    brightspace,
    canvas,
    forms,
    gradebooks,
    gradescope,
    moodle,
    zipgrade,
)

PRESETS = (
    *(canvas.CLASSIC, canvas.NEW, gradebooks.CANVAS),
    *(moodle.GRADES, moodle.RESPONSES, gradebooks.MOODLE),
    *(gradescope.EVALUATIONS, gradescope.SCORES, gradebooks.GRADESCOPE),
    *(blackboard.RESULTS, gradebooks.BLACKBOARD),
    *(brightspace.ATTEMPTS, gradebooks.BRIGHTSPACE),
    *(forms.GOOGLE, forms.MICROSOFT, zipgrade.FULL),
)

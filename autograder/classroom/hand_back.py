"""`feedback.zip`, for Canvas's and Moodle's re-upload."""

from dataclasses import replace

from ..files import make_zip, write_whole
from ..intake.submissions import Submission
from ..judge.result import Result
from ..reports import other_forms
from ..reports.pages import feedback_page
from .folder import Output
from .gather import Classroom


def write_feedback_zip(classroom: Classroom, output: Output, results: list[Result]) -> list[str]:
    """Returns lines for the summary."""
    done = {result.student for result in results}
    # The LMS passes a group's one file on to every member.
    once = {each.group or each.student: each for each in classroom.roster.submissions}
    members, left_out = {}, []
    for submission in once.values():
        if submission.student not in done or not submission.return_as:
            continue
        if name := other_forms.best_of(submission.return_as):
            members[name] = other_forms.convert(_page(classroom, output, submission), name)
        else:
            left_out.append(submission.student)
    lines = []
    if members:
        write_whole(output.folder / "feedback.zip", make_zip(members))
        lines.append(f"feedback.zip is ready to upload to {classroom.download.layout.title()}.")
    else:
        (output.folder / "feedback.zip").unlink(missing_ok=True)
    if left_out:
        lines.append(
            f"Feedback would not open under the file names of {len(left_out)}, such as "
            f"{left_out[0]}. Send them their pages from feedback/."
        )
    return lines


def _page(classroom: Classroom, output: Output, submission: Submission) -> bytes:
    """A group's page has none of one member's own marks or comments."""
    stored = output.stored(submission.student) if submission.group else None
    if not stored:
        return output.page(submission.student).read_bytes()
    name = classroom.roster.group_names.get(submission.group, submission.group)
    group = replace(submission, student=submission.group, name=name)
    result = classroom.settled(group, replace(stored, student=submission.group))
    return feedback_page(output.assignment.title, result)

"""Hand-ins that may not be the student's own. They are only pointed out.

Honest students give the same answers and, from a lesson's seed, the same runs. So those prove
nothing, and only what could not come about twice is compared.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import islice

from fnn.cli.marking.rosters import Entry
from fnn.cli.marking.students import Student, owners
from fnn.data.spelling import counted

OWN_WORDS = 15  # two students do not write so many alike by chance...
FROM_THE_LECTURE = 0.25  # ...but this share of the class may have taken them down
MOST_NAMED = 5


def point_out(students: Sequence[Student], roster: Mapping[str, Entry]) -> None:
    marked = [student for student in students if student.is_marked]
    everyone, few = len(marked), max(3, int(FROM_THE_LECTURE * len(marked)))
    signs: list[tuple[Callable[[Student], Iterable[Hashable]], str, str, int]] = [
        (_stamps, "Copy: shares the saved record of {} with {}.", "answer", everyone),
        (_long_answers, "Has {} word for word as {}.", "written answer", few),
        (_typed_id, "Copy: has {} in common with {}.", "typed ID", everyone),
        (_unstamped, "Copy: has {} that is alike in every detail to that of {}.", "file", everyone),
    ]
    for sign, words, noun, most in signs:
        for student, shared, others in _sharing(marked, sign, most):
            student.suspicions.append(words.format(counted(shared, noun), others))
    _check_ids(marked, owners(roster))


def _stamps(student: Student) -> Iterable[str]:
    return (mark.answer.stamp for mark in student.marks if mark.answer and mark.answer.stamp)


def _long_answers(student: Student) -> Iterable[tuple[str, ...]]:
    for mark in student.marks:
        if mark.answer and mark.exercise.is_marked_by_hand:
            words = tuple(re.findall(r"\w+", mark.answer.response.casefold()))
            yield from [words] * (len(words) >= OWN_WORDS)


def _typed_id(student: Student) -> Iterable[str]:
    return filter(None, [student.report.student_id])


def _unstamped(student: Student) -> Iterable[bytes]:
    """Version 1 had neither stamps nor IDs."""
    return filter(None, [] if any(_stamps(student)) else [student.report.checksum])


def _sharing(
    students: Sequence[Student], sign: Callable[[Student], Iterable[Hashable]], most: int
) -> Iterable[tuple[Student, int, str]]:
    """Each student who has signs that others have too: how many, and who those are."""
    signs, holders = [dict.fromkeys(sign(student)) for student in students], defaultdict(list)
    for student, theirs in zip(students, signs, strict=True):
        for each in theirs:
            holders[each].append(student)
    for student, theirs in zip(students, signs, strict=True):
        if groups := [holders[each] for each in theirs if 1 < len(holders[each]) <= most]:
            others = Counter(
                other.label
                for group in groups
                for other in islice(group, MOST_NAMED + 2)
                if other is not student
            )
            names = [name for name, _ in others.most_common(MOST_NAMED)]
            yield student, len(groups), "; ".join(names + ["others"] * (len(others) > MOST_NAMED))


def _check_ids(students: Sequence[Student], owner_of: Mapping[str, Entry]) -> None:
    typed = [(s, s.entry, s.report.student_id) for s in students if s.report.student_id and s.entry]
    # Not every roster has the kind of ID that students were asked to type.
    has_such_ids = 2 * sum(id in owner_of for _, _, id in typed) >= len(typed)
    for student, entry, student_id in typed:
        if student_id in entry.student_ids:
            continue
        if owner := owner_of.get(student_id):
            student.suspicions.append(f"Made for another ID: {student_id} is that of {owner.name}.")
        elif has_such_ids:
            student.suspicions.append(f"Made for another ID: {student_id} is not in the roster.")
    for student in students:
        if count := sum(mark.is_for_another_id for mark in student.marks):
            exercises = counted(count, "personal exercise")
            student.suspicions.append(f"Made for another ID, and so earns nothing: {exercises}.")

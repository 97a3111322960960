"""What an entry list adds to, or corrects in, the entries that the event has already."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import F

from apps.desk.list_matching import Line
from apps.infra.bulk import insert_rows
from apps.players.identities import By, Known, digest_rows, identifier_row, member_key, spellings
from apps.players.matching import Match
from apps.players.models import Entry, Identifier, Letter, Person
from apps.players.names import search_key
from apps.players.services import shown_name_problem

_NAME_ALONE = (By.LISTED, By.NAME)


@dataclass
class Corrections:
    """Worked out before the gate, and stored inside it."""

    digest: Callable[[str], str]
    identifiers: list[dict[str, Any]] = field(default_factory=list)
    list_statuses: dict[int, str] = field(default_factory=dict)
    names: dict[Known, tuple[str, str]] = field(default_factory=dict)
    emails: dict[int, str] = field(default_factory=dict)
    kept_emails: set[int] = field(default_factory=set)  # entries whose address is still in a row of theirs
    numbers: list[tuple[int, int]] = field(default_factory=list)  # a registration and a person

    def __bool__(self) -> bool:
        return bool(self.identifiers or self.list_statuses or self.corrected or self.numbers)

    @property
    def corrected(self) -> list[int]:
        return sorted({*(known.id for known in self.names), *self.emails})

    def learn(self, line: Line, match: Match, *, is_confirmed: bool) -> None:
        """From a row that is this person, so that the next list finds them with no question."""
        known = match.known
        if known.is_erased:
            self.identifiers += digest_rows(known, line.keys.digested(self.digest))
            return
        if not (line.row.enters or line.cancels) or (line.cancels and line.obstacle):
            return
        # Anyone can type a name and an address on a phone, and must not be given the row's other details.
        is_trusted = is_confirmed or not known.came_alone
        said = Entry.ListStatus.COMING if line.row.enters else Entry.ListStatus.CANCELLED
        is_current = is_confirmed or not line.is_outdated
        if is_trusted and is_current and known.in_list.list_status != said:
            self.list_statuses[known.in_list.id] = said
        if is_confirmed or not match.is_one_of_several:
            self._learn_details(line, known, is_confirmed or (is_trusted and match.by[0] not in _NAME_ALONE))

    def _learn_details(self, line: Line, known: Known, is_certain: bool) -> None:
        row, keys, kinds = line.row, known.keys, Identifier.Kind
        may_correct = is_certain and row.enters and not (known.consented or known.is_removed)
        new_ids = {*line.keys[By.MEMBER], *line.keys[By.ACCOUNT]} - {*keys[By.MEMBER], *keys[By.ACCOUNT]}
        unseen = [(kinds.MEMBER, member) for member in line.members if member_key(member) in new_ids]
        if row.email and row.email.lower() not in keys[By.EMAIL]:
            if may_correct and known.id not in self.emails and known.id not in self.kept_emails:
                self.emails[known.id] = row.email
                unseen.append((kinds.EMAIL, known.email))
            else:
                unseen.append((kinds.EMAIL, row.email))
        if (key := search_key(row.name)) not in keys[By.NAME] and shown_name_problem(row.name) is None:
            # Only a spelling: a wholly other name may be the real one behind a nickname (§8.8).
            is_respelt = not spellings(key).isdisjoint(spellings(search_key(known.name)))
            if may_correct and is_respelt and known.name == known.listed_as and known not in self.names:
                self.names[known] = row.name, row.reading
                unseen.append((kinds.NAME, known.name))
            else:
                unseen.append((kinds.NAME, row.name))
        self.identifiers += [
            identifier_row(known.id, kind, value, is_certain) for kind, value in unseen if value
        ]
        if is_certain and line.registration and not (known.players or known.is_removed):
            self.numbers.append((line.registration.pk, known.person))

    def store(self) -> None:
        insert_rows(Identifier, self.identifiers)
        by_status = defaultdict(list)
        for pk, said in self.list_statuses.items():
            by_status[said].append(pk)
        for said, ids in by_status.items():
            Entry.objects.filter(pk__in=ids).update(list_status=said)
        for known, (name, reading) in self.names.items():
            names = {"name": name, "reading": reading or known.reading}
            Entry.objects.filter(pk=known.id).update(**names, listed_as=name)
            Person.objects.filter(pk=known.person, name=known.name).update(**names)
        if self.emails:
            mailed = Letter.objects.filter(entry__in=self.emails).exclude(sent_at=None).values("entry")
            Entry.objects.filter(pk__in=mailed).update(
                link_serial=F("link_serial") + 1
            )  # a stranger may have it
            changed = [Entry(pk=pk, email=email) for pk, email in self.emails.items()]
            Entry.objects.bulk_update(changed, ["email", "email_refused_at"], batch_size=200)

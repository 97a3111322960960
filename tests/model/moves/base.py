"""What every move needs: dice, a tally and the undos that the log may offer."""

from tests.model.twins import Twins


class Moves(Twins):
    def __init__(self, plan, names, tally):
        super().__init__(plan, names)
        self.tally, self.dice, self.judge = tally, None, None
        self.unsent = []  # entries on a judge's device
        self.undos = {}  # by a line's place in the log: what undoing it does to the model

    def count(self, took_effect, *kinds):
        self.tally.update(kinds if took_effect else ["refused"])
        return took_effect

    def pick(self, likely, others=()):
        """Mostly something that fits, and at times anything."""
        pool = list(others) if others and (not likely or self.dice.random() < 0.15) else list(likely)
        return self.dice.choice(pool) if pool else None

    def rarest(self, kind, values):
        """Whichever has not been seen yet, or else any."""
        return self.dice.choice([v for v in values if not self.tally[f"{kind} {v}"]] or values)

    def can_undo(self, kind, undoing):
        self.undos[max(at for at, line in enumerate(self.log()) if line[1].startswith(kind))] = undoing

"""Errors whose text the web layer can translate, though this package knows no Django."""


def gettext_noop(template: str) -> str:
    """Mark a message for the translation catalogue."""
    return template


class RulesError(ValueError):
    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template % values)
        self.template = template
        self.values = values
